//! The functions, and what to tell people about each.

use crate::text::Text;

macro_rules! functions {
    ($($variant:ident $usage:literal $english:literal $chinese:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Function { $($variant,)* }

        impl Function {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// How a call is written.
            pub fn usage(self) -> &'static str {
                match self { $(Self::$variant => $usage,)* }
            }

            pub fn help(self) -> Text {
                match self { $(Self::$variant => Text::both($english, $chinese),)* }
            }
        }
    };
}

functions! {
    If "if(condition, then, otherwise)" "One of two values" "按条件取两个值之一",
    Empty "empty(value)" "Whether it is not filled in" "是否未填写",
    Coalesce "coalesce(value, fallback)" "The first value that is filled in" "第一个已填写的值",
    Sum "sum(table.column)" "The total over all rows" "各行合计",
    Average "average(table.column)" "The mean over all rows" "各行平均值",
    Count "count(list)" "How many rows, files or choices there are" "行数、附件数或选项数",
    Min "min(a, b)" "The least of some values, or of a column" "若干值或一列中的最小值",
    Max "max(a, b)" "The greatest of some values, or of a column" "若干值或一列中的最大值",
    Any "any(table.column > 0)" "Whether it holds for some row" "是否有一行满足条件",
    All "all(table.column > 0)" "Whether it holds for every row" "是否每一行都满足条件",
    Round "round(number, places)" "Rounded, with halves away from zero" "四舍五入",
    Floor "floor(number)" "Rounded down" "向下取整",
    Ceiling "ceiling(number)" "Rounded up" "向上取整",
    Abs "abs(number)" "Without its sign" "绝对值",
    Number "number(value)" "An amount or a text as a plain number" "把金额或文本转为数字",
    Text "text(value)" "A value as text" "转为文本",
    Length "length(text)" "How many characters it has" "字符数",
    Lower "lower(text)" "In small letters" "转为小写",
    Upper "upper(text)" "In capitals" "转为大写",
    Contains "contains(text, part)" "Whether the text has this part" "文本是否包含",
    StartsWith "starts_with(text, part)" "Whether the text starts with it" "文本是否以此开头",
    EndsWith "ends_with(text, part)" "Whether the text ends with it" "文本是否以此结尾",
    Join "join(list, separator)" "A list as one text" "把列表连成文本",
    Today "today()" "Today, in the initiator's calendar" "今天（按发起人的日历）",
    Now "now()" "The present date and time" "当前时间",
    Date "date(value)" "A text, or a date and time, as a date" "把文本或日期时间转为日期",
    Year "year(date)" "The year" "年份",
    Month "month(date)" "The month, from 1 to 12" "月份（1 至 12）",
    Day "day(date)" "The day of the month" "几号",
    Weekday "weekday(date)" "From 1 for Monday to 7 for Sunday" "星期几（周一为 1，周日为 7）",
    Days "days(range)" "Its days, the first and last included" "天数（含首尾）",
    WorkingDays "working_days(range)" "Its working days, in the initiator's calendar" "工作日天数（按发起人的日历）",
    Hours "hours(from, to)" "The hours between two times" "两个时间相隔的小时数",
    Within "within(department, other)" "Whether it is that department or below it" "是否为该部门或其下级部门",
    Lookup "lookup(\"table\", key, \"column\")" "A value from a lookup table" "从对照表中取值",
}

impl Function {
    pub fn name(self) -> &'static str {
        self.usage().split_once('(').map_or("", |(name, _)| name)
    }

    /// In either case, as spreadsheets have taught people.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|function| function.name().eq_ignore_ascii_case(name))
    }
}
