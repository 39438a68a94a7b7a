//! Lays a column chart out. Across, it is in percent, so that it fits any width without its text shrinking.

/// From the top of the plot to its base line, in pixels.
pub const HEIGHT: f64 = 160.0;
const MOST_LABELS: usize = 5;

#[derive(Debug, PartialEq)]
pub struct Scene {
    /// Each line's value and its distance from the top.
    pub grid: Vec<(u64, f64)>,
    pub columns: Vec<Column>,
}

#[derive(Debug, PartialEq)]
pub struct Column {
    /// Its whole slot, which is what a pointer hits.
    pub left: f64,
    pub width: f64,
    /// The top and height of each series' part, stacked from the base line.
    pub parts: Vec<(f64, f64)>,
    pub labelled: bool,
}

impl Scene {
    /// Each column has one value for each series.
    pub fn of(values: &[Vec<u64>]) -> Self {
        let tallest = values.iter().map(|parts| parts.iter().sum::<u64>()).max().unwrap_or(0).max(1);
        let step = grid_step(tallest);
        let top = tallest.div_ceil(step) * step;
        let pixels = |value: u64| value as f64 / top as f64 * HEIGHT;
        let (width, every) = (100.0 / values.len() as f64, values.len().div_ceil(MOST_LABELS));
        let column = |(at, parts): (usize, &Vec<u64>)| {
            let stacked = parts.iter().scan(0, |below, &value| {
                *below += value;
                Some((HEIGHT - pixels(*below), pixels(value)))
            });
            Column { left: at as f64 * width, width, parts: stacked.collect(), labelled: at % every == every / 2 }
        };
        Self {
            grid: (0..=top / step).map(|line| (line * step, HEIGHT - pixels(line * step))).collect(),
            columns: values.iter().enumerate().map(column).collect(),
        }
    }
}

/// 1, 2 or 5 times a power of ten, so that four steps reach the top.
fn grid_step(tallest: u64) -> u64 {
    let mut steps = (0..18).flat_map(|power| [1, 2, 5].map(|first| first * 10_u64.pow(power)));
    steps.find(|step| step * 4 >= tallest).unwrap_or(tallest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_stack_up_to_a_round_top() {
        let scene = Scene::of(&[vec![20, 10], vec![35, 0]]);
        assert_eq!(scene.grid, [(0, 160.0), (10, 120.0), (20, 80.0), (30, 40.0), (40, 0.0)]);
        assert_eq!(scene.columns[0].parts, [(80.0, 80.0), (40.0, 40.0)]);
        assert_eq!(
            scene.columns[1],
            Column { left: 50.0, width: 50.0, parts: vec![(20.0, 140.0), (20.0, 0.0)], labelled: true }
        );
    }

    #[test]
    fn an_empty_chart_has_an_axis_and_a_long_one_few_labels() {
        let scene = Scene::of(&vec![vec![0]; 31]);
        assert_eq!(scene.grid, [(0, 160.0), (1, 0.0)]);
        assert_eq!(scene.columns.iter().filter(|column| column.labelled).count(), 4);
    }
}
