//! What the sample company's people ask for.

use baton_engine::form::Data;
use fastrand::Rng;
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};
use serde_json::json;

const REASON: &str = "Sample data 示例数据";

pub fn filled(flow: &str, at: Timestamp, random: &mut Rng) -> serde_json::Result<Data> {
    let today = Offset::UTC.to_datetime(at).date();
    let monday = today.saturating_add((14 - today.weekday().to_monday_zero_offset()).days());
    let period =
        json!({"from": monday, "to": monday.saturating_add(one_of(random, &[0, 0, 1, 1, 2, 4, 4, 11, 18]).days())});
    // Most amounts are small, and a few are a hundred times as much.
    let (size, rare) = (100_f64.powf(random.f64()), random.u8(..5) == 0);
    let amount = |least: f64| format!("{:.2}", least * size);
    let mut named = |names: &[&str]| format!("{} (sample)", one_of(random, names));
    serde_json::from_value(match flow {
        "expense" => json!({
            "purpose": named(&["Client visit", "Team lunch", "Conference", "客户拜访", "办公用品", "培训费用"]),
            "lines": [{"date": today, "kind": one_of(random, &["travel", "meals", "lodging", "supplies"]), "amount": amount(80.0)}],
        }),
        "leave" => {
            json!({"kind": one_of(random, &["annual", "annual", "annual", "parental"]), "period": period, "reason": REASON})
        }
        "purchase" => json!({
            "item": named(&["Laptops", "Design software", "Trade fair stand", "会议室设备", "服务器扩容"]),
            "amount": amount(600.0), "technical": rare, "reason": REASON,
        }),
        "travel" => json!({
            "destination": named(&["Berlin", "Singapore", "Manchester", "深圳", "成都"]),
            "period": period, "purpose": REASON, "abroad": rare, "cost": amount(150.0),
        }),
        "seal-use" => json!({
            "document": named(&["Tender documents", "Proof of employment", "授权委托书"]),
            "seal": one_of(random, &["company", "contract", "finance"]), "away": rare,
        }),
        "contract" => json!({
            "subject": named(&["Support agreement", "Office lease", "年度框架协议"]),
            "party": "Sample Partner 示例伙伴", "value": amount(3000.0), "standard": !rare, "personal": random.bool(),
        }),
        _ => json!({
            "system": one_of(random, &["accounts", "people", "customers", "code"]),
            "level": one_of(random, &["read", "read", "write", "admin"]), "reason": REASON,
        }),
    })
}

fn one_of<T: Copy>(random: &mut Rng, options: &[T]) -> T {
    options[random.usize(..options.len())]
}
