//! When Baton cannot start, it says why and what to do.

use std::net::TcpListener;

use sea_orm::ConnectionTrait;

use crate::harness::{Backend, Installation, assert_refuses};

#[tokio::test]
async fn the_port_is_taken() {
    let (installation, holder) = (Installation::new(Backend::Sqlite).await, TcpListener::bind("127.0.0.1:0").unwrap());
    let taken = holder.local_addr().unwrap().to_string();
    assert_refuses(installation.command().args(["serve", "--listen", &taken]), &[&taken, "--listen", "in use"]);
}

#[tokio::test]
async fn the_database_is_not_there() {
    let installation = Installation::new(Backend::Postgres).await;
    let misnamed = format!("{}_misspelt", installation.database_url);
    let words = ["BATON_DATABASE_URL", "_misspelt", "does not exist"];
    assert_refuses(installation.command().args(["serve", "--database-url", &misnamed]), &words);
}

on_both_databases! {
    async fn the_data_is_from_a_newer_release(mut server) {
        server.kill();
        let later = "insert into seaql_migrations values ('teleporting', 0)";
        server.installation.connect().await.execute_unprepared(later).await.unwrap();
        assert_refuses(server.installation.command().args(["serve", "--listen", "127.0.0.1:0"]), &["newer Baton"]);
    }
}
