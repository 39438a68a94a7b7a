//! The directory, permissions and signing in.

mod directory;
mod import;
mod ldap;
mod leaving;
mod permissions;
mod routes;
mod sign_in;
mod tokens;

use serde_json::{Value, json};

use crate::harness::{Answer, Backend, Client, PASSWORD, Server};

/// `sales` (with `east` below it) and `law`, under `all`.
struct Company {
    server: Server,
    admin: Client,
}

impl Company {
    /// For what does not depend on the database.
    async fn new() -> Self {
        Self::on(Server::start(Backend::Sqlite, &[]).await).await
    }

    async fn on(server: Server) -> Self {
        let admin = server.admin().await;
        for (key, parent) in [("all", None), ("sales", Some("all")), ("east", Some("sales")), ("law", Some("all"))] {
            admin.put(&format!("/departments/{key}"), json!({"name": key, "parent": parent})).await.succeeded();
        }
        Self { server, admin }
    }

    async fn role(&self, key: &str, grants: Value) {
        self.admin.put(&format!("/roles/{key}"), json!({"name": key})).await.succeeded();
        self.admin.put(&format!("/roles/{key}/grants"), grants).await.succeeded();
    }

    async fn add(&self, username: &str, more: Value) {
        self.admin.edit(username, more).await.succeeded();
    }

    /// Adds a person, and signs them in.
    async fn person(&self, username: &str, mut more: Value) -> Client {
        more["password"] = PASSWORD.into();
        self.add(username, more).await;
        self.server.sign_in(username).await
    }

    /// A person who holds everything that can be limited, within `department`.
    async fn admin_of(&self, department: &str) -> Client {
        let key = format!("{department}-admin");
        self.role(&key, json!([{"function": "all", "within": {"department": department}}])).await;
        self.person(&key, json!({"department": department, "roles": [key]})).await
    }
}

impl Client {
    async fn put(&self, path: &str, body: Value) -> Answer {
        self.call("PUT", path, body).await
    }

    async fn post(&self, path: &str, body: Value) -> Answer {
        self.call("POST", path, body).await
    }

    async fn delete(&self, path: &str) -> Answer {
        self.call("DELETE", path, Value::Null).await
    }

    async fn status(&self, path: &str) -> u16 {
        self.call("GET", path, Value::Null).await.status
    }

    /// Saves a person, who is named like their username in capitals.
    async fn edit(&self, username: &str, mut changes: Value) -> Answer {
        changes["name"] = username.to_uppercase().into();
        self.put(&format!("/users/{username}"), changes).await
    }

    async fn try_password(&self, username: &str, password: &str) -> Answer {
        self.post("/session", json!({"username": username, "password": password})).await
    }
}

impl Answer {
    #[track_caller]
    fn succeeded(self) -> Value {
        assert!(self.status < 300, "{}: {}", self.status, self.body);
        self.body
    }
}
