//! Boxes and lines, in whole pixels. `y` grows downwards.

use baton_engine::flow::Point;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub fn around(centre: Point, size: Size) -> Self {
        let (left, top) = (centre.x - size.width / 2, centre.y - size.height / 2);
        Self { left, top, right: left + size.width, bottom: top + size.height }
    }

    /// The box with these opposite corners.
    pub fn between(a: Point, b: Point) -> Self {
        Self { left: a.x.min(b.x), top: a.y.min(b.y), right: a.x.max(b.x), bottom: a.y.max(b.y) }
    }

    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        point(self.left + self.width() / 2, self.top + self.height() / 2)
    }

    pub fn moved(self, x: i32, y: i32) -> Self {
        Self { left: self.left + x, top: self.top + y, right: self.right + x, bottom: self.bottom + y }
    }

    pub fn grown(self, by: i32) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    pub fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    /// Boxes that only touch do not overlap.
    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right && other.left < self.right && self.is_level_with(other)
    }

    pub fn contains(self, at: Point) -> bool {
        (self.left..=self.right).contains(&at.x) && (self.top..=self.bottom).contains(&at.y)
    }

    pub(crate) fn is_level_with(self, other: Self) -> bool {
        self.top < other.bottom && other.top < self.bottom
    }
}

pub(crate) fn point(x: i32, y: i32) -> Point {
    Point { x, y }
}

/// Leaves only the ends of a line and the points where it turns.
pub(crate) fn corners(line: &[Point]) -> Vec<Point> {
    let mut corners: Vec<Point> = Vec::with_capacity(line.len());
    for &next in line {
        if let [.., a, b] = corners[..]
            && (a.x == b.x && b.x == next.x || a.y == b.y && b.y == next.y)
        {
            corners.pop();
        }
        if corners.last() != Some(&next) {
            corners.push(next);
        }
    }
    corners
}

/// The point `distance` along a line, or its end.
pub(crate) fn along(line: &[Point], mut distance: i32) -> Point {
    for (a, b) in line.iter().zip(line.iter().skip(1)) {
        let span = length(&[*a, *b]);
        if distance < span {
            let part =
                |from: i32, to: i32| from + (i64::from(to - from) * i64::from(distance) / i64::from(span)) as i32;
            return point(part(a.x, b.x), part(a.y, b.y));
        }
        distance -= span;
    }
    line.last().copied().unwrap_or_default()
}

pub(crate) fn length(line: &[Point]) -> i32 {
    line.windows(2)
        .fold(0, |sum, pair| sum.saturating_add((pair[0].x - pair[1].x).abs() + (pair[0].y - pair[1].y).abs()))
}
