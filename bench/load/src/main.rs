//! Drives one workload against one server on loopback, and prints its figures as a line of JSON.

mod http;
mod system;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Parser;
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use http::Connection;
use system::{Client, Cookies, EMPLOYEES, MANAGERS, PAGE, System};

#[derive(Parser)]
struct Run {
    system: System,
    workload: Workload,
    /// With several, each client's requests go to them in turn.
    #[arg(long, required = true, value_delimiter = ',')]
    ports: Vec<u16>,
    #[arg(long, default_value_t = 16)]
    clients: usize,
    /// The run ends after this many seconds or rounds, whichever comes first.
    #[arg(long, default_value_t = 20)]
    seconds: u64,
    #[arg(long, default_value_t = 1_000_000)]
    rounds: usize,
    /// For `replay`: a JSON list of requests, each a method, a path, a cookie and a body.
    #[arg(long)]
    requests: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Workload {
    /// A round is a whole case: a start and four approvals.
    Approve,
    /// A round leaves a case open, waiting for finance and legal.
    Fill,
    /// A round reads the first page of the accountant's pending list.
    Inbox,
    /// A round is the next of the given requests.
    Replay,
}

type Given = (String, String, String, Option<Value>);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let run = Run::parse();
    let needs_company = run.system == System::Baton && run.workload != Workload::Replay;
    let cookies = if needs_company { system::set_up_baton(run.ports[0]).await? } else { Cookies::new() };
    let given: Vec<Given> = match &run.requests {
        Some(file) => serde_json::from_slice(&std::fs::read(file)?)?,
        None => Vec::new(),
    };
    eprintln!("measuring");
    let began = Instant::now();
    let mut waits =
        try_join_all((0..run.clients).map(|first| drive(&run, &cookies, &given, first, began))).await?.concat();
    let seconds = began.elapsed().as_secs_f64();
    waits.sort();
    let ms = |percent: usize| waits[(waits.len() - 1) * percent / 100].as_secs_f64() * 1e3;
    println!(
        "{}",
        json!({"count": waits.len(), "per_second": waits.len() as f64 / seconds, "p50_ms": ms(50), "p99_ms": ms(99)})
    );
    Ok(())
}

/// One client's rounds. Returns how long each approval, with its look-up, or each page took.
async fn drive(run: &Run, cookies: &Cookies, given: &[Given], first: usize, began: Instant) -> Result<Vec<Duration>> {
    let mut client = Client { system: run.system, cookies, connection: Connection::open(&run.ports).await? };
    let mut waits = Vec::new();
    for n in (first..run.rounds).step_by(run.clients).take_while(|_| began.elapsed().as_secs() < run.seconds) {
        let boss = format!("manager{}", n % MANAGERS);
        let steps = [("boss", boss.as_str()), ("books", "accountant"), ("terms", "lawyer"), ("sign", "director")];
        let steps = match run.workload {
            Workload::Approve => &steps[..],
            Workload::Fill => &steps[..1],
            Workload::Replay => {
                let ((method, path, cookie, body), asked) = (&given[n % given.len()], Instant::now());
                client.connection.call(method, path, cookie, body.clone()).await?;
                waits.push(asked.elapsed());
                continue;
            }
            Workload::Inbox => {
                let asked = Instant::now();
                ensure!(client.pending("accountant", "finance").await? == PAGE, "the page is not full");
                waits.push(asked.elapsed());
                continue;
            }
        };
        let case = client.start(&format!("employee{}", n % EMPLOYEES), &boss, n).await?;
        for (step, person) in steps {
            let asked = Instant::now();
            let item = client.look_up(person, &case, step).await?;
            client.approve(person, &case, &item).await?;
            waits.push(asked.elapsed());
        }
    }
    Ok(waits)
}
