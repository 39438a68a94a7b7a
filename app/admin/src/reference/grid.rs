//! A lookup table's cells, a page at a time.

use baton_api::reference::cell_path;
use baton_engine::reference::{Column, ColumnKind, Matching, Table};
use baton_kit::prelude::*;

const PAGE: usize = 50;

#[derive(Clone, Copy)]
struct Sheet {
    table: RwSignal<Table>,
    /// The last attempt to save, whose faults are shown by row and column.
    call: Call,
    kinds: Memo<Vec<ColumnKind>>,
    /// How many of the first columns find a row, and so cannot be removed.
    keys: usize,
}

#[component]
pub fn Grid(table: RwSignal<Table>, call: Call) -> AnyView {
    let kinds = Memo::new(move |_| table.read().columns.iter().map(|column| column.kind).collect::<Vec<_>>());
    let has_bands = table.read_untracked().matching == Matching::Bands;
    let sheet = Sheet { table, call, kinds, keys: 1 + usize::from(has_bands) };
    let (wanted, page) = (RwSignal::new(String::new()), RwSignal::new(0));
    let count = Memo::new(move |_| table.read().rows.len());
    // Typing in a row does not take it out of the search.
    let found = Memo::new(move |_| {
        let (wanted, table) = (wanted.read().trim().to_lowercase(), table.read_untracked());
        let matches =
            |at: &usize| wanted.is_empty() || table.rows[*at].iter().any(|cell| cell.to_lowercase().contains(&wanted));
        (0..count.get()).filter(matches).collect::<Vec<_>>()
    });
    let last = move || found.read().len().saturating_sub(1) / PAGE;
    let current = move || page.get().min(last());
    let shown = move || found.read().iter().copied().skip(current() * PAGE).take(PAGE).collect::<Vec<_>>();
    let turn_to = move |row: usize| {
        wanted.set(String::new());
        page.set(row / PAGE);
    };
    Effect::new(move |_| first_faulty_row(call).map(turn_to));
    let add_row = move || {
        table.update(add_row);
        turn_to(count.get_untracked());
    };
    let add_column = move || {
        table.update(|table| {
            table.columns.push(Column::default());
            table.rows.iter_mut().for_each(|row| row.push(String::new()));
        })
    };
    let about = match has_bands {
        true => t!(
            "A row is for the numbers from its first column up to, but not including, its second. Leave an outer end empty for no limit.",
            "每行适用于不小于第一列且小于第二列的数值。两端留空表示不设限。"
        ),
        false => {
            t!("The first column is the key. A choice field shows the second.", "第一列为键，选项字段显示第二列。")
        }
    };
    let grid = move |kinds: Vec<u8>| {
        let headings = (0..kinds.len()).map(|at| heading(sheet, at)).collect_view();
        view! {
            <div class="table-wrap">
                <table class="table lookup-grid">
                    <thead><tr><th class="number">"#"</th>{headings}<td></td></tr></thead>
                    <tbody><For each=shown key=|&at| at children=move |at| row(sheet, at) /></tbody>
                </table>
            </div>
        }
        .into_any()
    };
    view! {
        <div class="row wrap spread toolbar"><p class="muted grow">{about}</p><SearchInput value=wanted /></div>
        {anew(move || kinds.read().iter().map(|&kind| kind as u8).collect::<Vec<_>>(), grid)}
        <div class="row wrap spread">
            <div class="row">
                <Button small=true icon=icons::LuPlus on_click=add_row>{t!("Add a row", "添加行")}</Button>
                <Button small=true icon=icons::LuPlus on_click=add_column>{t!("Add a column", "添加列")}</Button>
            </div>
            <div class="row" hidden=move || last() == 0>
                <IconButton icon=icons::LuChevronLeft label=t!("Previous", "上一页") disabled=Signal::derive(move || current() == 0) on_click=move || page.set(current() - 1) />
                <span>{move || format!("{} / {}", current() + 1, last() + 1)}</span>
                <IconButton icon=icons::LuChevronRight label=t!("Next", "下一页") disabled=Signal::derive(move || current() == last()) on_click=move || page.set(current() + 1) />
            </div>
        </div>
    }
    .into_any()
}

/// A new band starts where the last one ends.
fn add_row(table: &mut Table) {
    let mut row = vec![String::new(); table.columns.len()];
    if let (Matching::Bands, Some(end)) = (table.matching, table.rows.last().and_then(|last| last.get(1))) {
        row[0].clone_from(end);
    }
    table.rows.push(row);
}

fn first_faulty_row(call: Call) -> Option<usize> {
    call.problem()?.fields.keys().filter_map(|path| path.split(['[', ']']).nth(1)?.parse().ok()).min()
}

fn heading(Sheet { table, call, keys, .. }: Sheet, at: usize) -> AnyView {
    let column = move || table.read().columns.get(at).cloned().unwrap_or_default();
    let name = Bind::new(move || column().name, move |name| table.write().columns[at].name = name);
    let kind = Bind::new(move || column().kind, move |kind| table.write().columns[at].kind = kind);
    let remove = move || {
        call.clear();
        table.update(|table| {
            table.columns.remove(at);
            table.rows.iter_mut().for_each(|row| drop(row.remove(at)));
        });
    };
    let mut kinds = vec![
        (ColumnKind::Number, t!("Number", "数字")),
        (ColumnKind::Text, t!("Text", "文本")),
        (ColumnKind::Date, t!("Date", "日期")),
        (ColumnKind::Boolean, t!("Yes or no", "是/否")),
        (ColumnKind::User, t!("Person", "人员")),
        (ColumnKind::Department, t!("Department", "部门")),
    ];
    kinds.retain(|(kind, _)| keys == 1 || at >= keys || *kind == ColumnKind::Number);
    let number = at + 1;
    view! {
        <th>
            <div class="row">
                <TextInput value=name label=t!("Name of column {number}", "第 {number} 列的名称") />
                {(at >= keys).then(|| view! { <IconButton icon=icons::LuX small=true label=t!("Remove column {number}", "删除第 {number} 列") on_click=remove /> })}
            </div>
            <Field label=t!("Type of column {number}", "第 {number} 列的类型")>{select_of(kind, kinds)}</Field>
        </th>
    }
    .into_any()
}

fn row(sheet: Sheet, at: usize) -> AnyView {
    let (cells, number) = (sheet.kinds.get_untracked().into_iter().enumerate(), at + 1);
    let remove = move || {
        sheet.call.clear();
        sheet.table.write().rows.remove(at);
    };
    view! {
        <tr>
            <td class="number muted">{number}</td>
            {cells.map(|(column, kind)| cell(sheet, at, column, kind)).collect_view()}
            <td class="actions"><IconButton icon=icons::LuX small=true label=t!("Remove row {number}", "删除第 {number} 行") on_click=remove /></td>
        </tr>
    }
    .into_any()
}

fn cell(Sheet { table, call, .. }: Sheet, row: usize, column: usize, kind: ColumnKind) -> AnyView {
    let text =
        Memo::new(move |_| table.read().rows.get(row).and_then(|cells| cells.get(column)).cloned().unwrap_or_default());
    let value = Bind::new(move || text.get(), move |text| table.write().rows[row][column] = text);
    let error = Signal::derive(move || call.problem()?.fields.remove(&cell_path(row, Some(column))));
    let input = move || match kind {
        ColumnKind::User => view! { <PersonPicker value=as_key(value) /> }.into_any(),
        ColumnKind::Department => view! { <DepartmentPicker value=as_key(value) /> }.into_any(),
        _ => view! { <TextInput value /> }.into_any(),
    };
    let (row, column) = (row + 1, column + 1);
    view! { <td><Field label=t!("Row {row}, column {column}", "第 {row} 行第 {column} 列") error>{input()}</Field></td> }.into_any()
}

fn as_key<K: Clone + From<String> + ToString + Send + Sync + 'static>(text: Bind<String>) -> Bind<Option<K>> {
    text.map(
        |text| (!text.is_empty()).then(|| text.into()),
        |key: Option<K>| key.map(|key| key.to_string()).unwrap_or_default(),
    )
}
