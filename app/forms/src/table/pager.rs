//! A long table is filled in a page at a time, so that its length does not slow the typing.

use std::ops::Range;

use baton_kit::prelude::*;

const PAGE: usize = 50;

#[derive(Clone, Copy)]
pub struct Pager {
    count: Memo<usize>,
    /// The first row with an error, on any page.
    faulty: Memo<Option<usize>>,
    /// A row of the page on show. Past the end, it stands for the last.
    wanted: RwSignal<usize>,
}

impl Pager {
    pub fn new(count: Memo<usize>, faulty: Memo<Option<usize>>) -> Self {
        Self { count, faulty, wanted: RwSignal::new(0) }
    }

    pub fn rows(self) -> Range<usize> {
        let count = self.count.get();
        let first = self.wanted.get().min(count.saturating_sub(1)) / PAGE * PAGE;
        first..count.min(first + PAGE)
    }

    pub fn show(self, row: usize) {
        self.wanted.set(row);
    }

    pub fn view(self) -> AnyView {
        let place = move || {
            let (Range { start, end }, count) = (self.rows(), self.count.get());
            t!("Rows {}–{end} of {count}", "第 {}–{end} 行，共 {count} 行", start + 1)
        };
        let elsewhere = move || {
            let row = self.faulty.get().filter(|row| !self.rows().contains(row))?;
            Some(view! {
                <p class="field-error" role="alert">{t!("Row {} has an error.", "第 {} 行有错误。", row + 1)}</p>
                <Button small=true on_click=move || self.show(row)>{t!("Show it", "查看")}</Button>
            })
        };
        let is_first = Signal::derive(move || self.rows().start == 0);
        let is_last = Signal::derive(move || self.rows().end == self.count.get());
        let (back, on) = (move || self.show(self.rows().start.saturating_sub(1)), move || self.show(self.rows().end));
        view! {
            <Show when=move || { self.count.get() > PAGE }>
                <div class="row wrap">
                    <IconButton icon=icons::LuChevronLeft label=t!("Earlier rows", "上一页") disabled=is_first on_click=back />
                    <span class="muted" role="status">{place}</span>
                    <IconButton icon=icons::LuChevronRight label=t!("Later rows", "下一页") disabled=is_last on_click=on />
                    {elsewhere}
                </div>
            </Show>
        }
        .into_any()
    }
}
