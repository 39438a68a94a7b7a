//! Sign-ins in a Redis that speaks only TLS.

use std::net::TcpStream;
use std::process::Stdio;

use tokio::process::Command;

use crate::harness::{Backend, Server, assert_refuses, eventually, free_address};

const CERTIFY: &str = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=redis
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:false";
const SERVE: &str = "--bind 127.0.0.1 --port 0 --tls-cert-file cert.pem --tls-key-file key.pem --tls-auth-clients no";

#[tokio::test]
async fn only_a_trusted_certificate_is_accepted() {
    let folder = tempfile::tempdir().unwrap();
    let command = |program: &str, words: &str| {
        let mut command = Command::new(program);
        command.args(words.split_whitespace()).current_dir(&folder).stdout(Stdio::null()).kill_on_drop(true);
        command
    };
    assert!(command("openssl", CERTIFY).output().await.unwrap().status.success());
    let address = free_address();
    let _redis = command("redis-server", &format!("{SERVE} --tls-port {}", address.port())).spawn().unwrap();
    eventually("Redis to listen", async || TcpStream::connect(address).ok()).await;

    let (url, certificate) = (format!("rediss://{address}"), folder.path().join("cert.pem"));
    let settings = [("BATON_REDIS_URL", url.as_str()), ("SSL_CERT_FILE", certificate.to_str().unwrap())];
    let server = Server::start(Backend::Postgres, &settings).await;
    let (admin, other) = (server.admin().await, server.another_node().await);
    assert_eq!(admin.at(&other.url).get("/sign-ins").await["items"][0]["username"], "admin");

    let untrusting = ["serve", "--listen", "127.0.0.1:0", "--redis-url", &url];
    assert_refuses(server.installation.command().args(untrusting), &["cannot reach Redis", "UnknownIssuer"]);
}
