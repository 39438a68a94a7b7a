//! `baton serve --demo`: a sample company, with invented people, to look around in.

mod cases;
mod history;
pub mod network;

use std::collections::BTreeMap;
use std::fs::OpenOptions;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;

use anyhow::{Context, Result, ensure};
use baton_api::access::{Function, Grant, Within};
use baton_api::sheet::Encoding;
use baton_engine::flow::Flow;

pub use history::USUAL_CASES;

use crate::audit::Actor;
use crate::automation::library;
use crate::credentials::{account, password};
use crate::directory::{Author, Change};
use crate::flows::publish::add_version;
use crate::node::Node;
use crate::signin::ADMIN;
use crate::{import, sheet};

const COMPANY: [&str; 3] = [include_str!("departments.csv"), include_str!("roles.csv"), include_str!("people.csv")];
/// In the data folder, so that the next start can print it again.
const PASSWORD_FILE: &str = "demo-password";

/// Adds the company to an installation that has nobody but its admin, and says how to sign in.
/// Gives whether the installation has it now.
pub async fn add(node: &Node, past_cases: u32) -> Result<bool> {
    let given = node.settings.admin_password.clone().filter(|password| !password.is_empty());
    let file = node.settings.storage.data_dir.join(PASSWORD_FILE);
    let mut change = Change::begin(node, Author::Server).await?;
    if change.before.people.len() == 1 && change.before.departments.is_empty() && change.before.roles.len() == 1 {
        let password = match &given {
            Some(password) => password.clone(),
            None => invent_password(&file)?,
        };
        add_people(&mut change, &password).await?;
        for template in baton_editor::templates::all() {
            let flow = Flow { owner: Some("marco".into()), ..template };
            for (flow, note) in history::versions(flow) {
                add_version(&change.txn, &flow, ADMIN, note).await?;
            }
        }
        for (key, step) in serde_json::from_str::<BTreeMap<_, _>>(include_str!("steps.json"))? {
            library::check_definition(&step)?;
            library::save(&change.txn, Actor::default(), key, &step).await?;
        }
        change.commit().await?;
        history::add(node, past_cases).await?;
        cases::add(node).await?;
    } else if !change.before.departments.values().any(|unit| COMPANY[0].contains(&format!(",{},,", unit.name))) {
        println!("This installation is already in use, so the sample company was not added.");
        return Ok(false);
    }
    let password = std::fs::read_to_string(file).unwrap_or_else(|_| "the one in BATON_ADMIN_PASSWORD".into());
    println!("Sample company: sign in as alice (an employee), marco (her manager, who designs flows),");
    println!("lina (finance) or {ADMIN}. Everyone's password is {password}");
    Ok(true)
}

async fn add_people(change: &mut Change<'_>, password: &str) -> Result<()> {
    let sheets = COMPANY.iter().map(|file| sheet::read(file.as_bytes(), Encoding::Utf8));
    let report = import::stage(change, sheets.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())?;
    ensure!(report.errors.is_empty(), "the sample company is unsound: {:?}", report.errors);
    let grant = |function: Function, within| Grant { function: function.key().into(), within, category: None };
    let everywhere = |functions: &[Function]| functions.iter().map(|&function| grant(function, None)).collect();
    change.after.policy.grants.extend([
        ("manager".into(), [Function::ReadCases, Function::Analytics].map(|own| grant(own, Some(Within::Own))).into()),
        ("designer".into(), everywhere(&[Function::DesignFlows, Function::PublishFlows])),
        ("executive".into(), everywhere(&[Function::ReadCases, Function::Analytics, Function::FiguresByPerson])),
    ]);
    let hash = password::choose(password, &[]).await.context("BATON_ADMIN_PASSWORD")?;
    for username in change.after.people.keys() {
        if account::load(&change.txn, username).await?.password_hash.is_none() {
            account::set_password(&change.txn, username, hash.clone()).await?;
        }
    }
    Ok(())
}

/// Four groups that are easy to type, such as `k3vq-8m2x-p7rd-w9ta`.
fn invent_password(file: &std::path::Path) -> Result<String> {
    const LETTERS: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
    let group =
        || rand::random::<[u8; 4]>().map(|byte| char::from(LETTERS[usize::from(byte % 32)])).iter().collect::<String>();
    let password = [group(), group(), group(), group()].join("-");
    OpenOptions::new()
        .write(true)
        .create(true)
        .truncate(true)
        .mode(0o600)
        .open(file)?
        .write_all(password.as_bytes())?;
    Ok(password)
}
