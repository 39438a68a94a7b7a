//! Which part of a scene is in view.

use baton_diagram::Rect;
use baton_engine::flow::Point;
use baton_kit::prelude::*;
use leptos::html::Div;

const MARGIN: f64 = 32.0;
/// Below this, cards cannot be read.
const READABLE: f64 = 0.8;

#[derive(Clone, Copy)]
pub struct Viewport {
    pub(crate) element: NodeRef<Div>,
    pub(crate) size: RwSignal<(f64, f64)>,
    camera: RwSignal<Camera>,
    bounds: Signal<Rect>,
    /// Once the person has moved the view, it is theirs: nothing fits it for them.
    pub(crate) is_moved: StoredValue<bool>,
    /// What was last brought into view, unless the view has moved since.
    pub(crate) revealed: StoredValue<Option<Rect>>,
    /// Whether the last press became a pan, and so is not a click.
    pub(crate) was_panned: StoredValue<bool>,
}

/// A place in the scene is drawn at `place * scale + (x, y)`.
#[derive(Clone, Copy, PartialEq)]
struct Camera {
    x: f64,
    y: f64,
    scale: f64,
}

impl Viewport {
    pub fn new(bounds: Signal<Rect>) -> Self {
        let (size, camera) = (RwSignal::new((0.0, 0.0)), RwSignal::new(Camera { x: 0.0, y: 0.0, scale: 1.0 }));
        let (is_moved, was_panned) = (StoredValue::new(false), StoredValue::new(false));
        Self { element: NodeRef::new(), size, camera, bounds, is_moved, revealed: StoredValue::new(None), was_panned }
    }

    pub fn scale(self) -> f64 {
        self.camera.get().scale
    }

    pub fn was_panned(self) -> bool {
        self.was_panned.get_value()
    }

    /// The part of the scene that is in view.
    pub fn seen(self) -> Rect {
        let (camera, (width, height)) = (self.camera.get(), self.size.get());
        Rect::between(camera.place(0.0, 0.0), camera.place(width, height))
    }

    /// What is in view, and a margin. It changes in large steps, so that panning seldom draws anything.
    pub fn surroundings(self) -> Rect {
        const STEP: i32 = 400;
        let Rect { left, top, right, bottom } = self.seen();
        let step = |at: i32, outwards: i32| (at.div_euclid(STEP) + outwards) * STEP;
        Rect { left: step(left, -1), top: step(top, -1), right: step(right, 2), bottom: step(bottom, 2) }
    }

    /// The place in the scene under a pointer.
    pub fn place(self, client_x: f64, client_y: f64) -> Point {
        let (x, y) = self.within(client_x, client_y);
        self.camera.get_untracked().place(x, y)
    }

    pub fn pan(self, x: f64, y: f64) {
        self.take_over();
        self.camera.update(|camera| *camera = Camera { x: camera.x + x, y: camera.y + y, ..*camera });
    }

    /// Zooms about a pointer, or else about the middle.
    pub fn zoom(self, by: f64, about: Option<(f64, f64)>) {
        let (width, height) = self.size.get_untracked();
        let (x, y) = about.map_or((width / 2.0, height / 2.0), |(x, y)| self.within(x, y));
        let least = self.fitting_scale().min(0.2);
        self.take_over();
        self.camera.update(|camera| {
            let scale = (camera.scale * by).clamp(least, 2.0);
            let by = scale / camera.scale;
            *camera = Camera { x: x - (x - camera.x) * by, y: y - (y - camera.y) * by, scale };
        });
    }

    /// Shows all of the scene.
    pub fn fit(self) {
        self.take_over();
        self.show(self.fitting_scale(), self.bounds.get_untracked().centre());
    }

    pub fn centre_on(self, at: Point) {
        self.take_over();
        self.show(self.camera.get_untracked().scale, at);
    }

    /// Moves the least that brings a shape into view, at a size that can be read.
    pub fn reveal(self, shape: Rect) {
        if self.camera.get_untracked().scale < READABLE / 2.0 {
            self.show(READABLE, shape.centre());
        }
        let (seen, wanted) = (untrack(|| self.seen()), shape.grown(56));
        let shift = |before: i32, beyond: i32| f64::from(before.max(0) + beyond.min(0)) * untrack(|| self.scale());
        let x = shift(seen.left - wanted.left, seen.right - wanted.right);
        self.pan(x, shift(seen.top - wanted.top, seen.bottom - wanted.bottom));
        self.keep_in_view(shape);
    }

    /// Reveals a shape again if the stage changes size before the view is next moved.
    pub fn keep_in_view(self, shape: Rect) {
        self.revealed.set_value(Some(shape));
    }

    /// The first view: all of the scene if that can be read, and otherwise as much as there is room for round `focus`.
    pub(crate) fn open(self, focus: Point) {
        let (bounds, (width, height)) = (self.bounds.get_untracked(), self.size.get_untracked());
        let scale = self.fitting_scale().max(READABLE);
        let near = |wanted: i32, first: i32, last: i32, room: f64| {
            let half = ((room / 2.0 - MARGIN) / scale) as i32;
            if last - first > 2 * half { wanted.clamp(first + half, last - half) } else { first.midpoint(last) }
        };
        let x = near(focus.x, bounds.left, bounds.right, width);
        self.show(scale, Point { x, y: near(focus.y, bounds.top, bounds.bottom, height) });
    }

    pub(crate) fn transform(self) -> String {
        let Camera { x, y, scale } = self.camera.get();
        format!("translate({x:.0} {y:.0}) scale({scale:.4})")
    }

    pub fn shows_all(self) -> bool {
        self.seen().union(self.bounds.get()) == self.seen()
    }

    fn take_over(self) {
        self.is_moved.set_value(true);
        self.revealed.set_value(None);
    }

    fn show(self, scale: f64, centre: Point) {
        let (width, height) = self.size.get_untracked();
        let (x, y) = (width / 2.0 - f64::from(centre.x) * scale, height / 2.0 - f64::from(centre.y) * scale);
        self.camera.set(Camera { x, y, scale });
    }

    fn fitting_scale(self) -> f64 {
        let (bounds, (width, height)) = (self.bounds.get_untracked(), self.size.get_untracked());
        let share = |room: f64, needed: i32| (room - 2.0 * MARGIN).max(1.0) / f64::from(needed.max(1));
        share(width, bounds.width()).min(share(height, bounds.height())).min(1.0)
    }

    fn within(self, client_x: f64, client_y: f64) -> (f64, f64) {
        let frame = self.element.get_untracked().map(|element| element.get_bounding_client_rect());
        frame.map_or((client_x, client_y), |frame| (client_x - frame.left(), client_y - frame.top()))
    }
}

impl Camera {
    fn place(self, x: f64, y: f64) -> Point {
        Point { x: ((x - self.x) / self.scale).round() as i32, y: ((y - self.y) / self.scale).round() as i32 }
    }
}
