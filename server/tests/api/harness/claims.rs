//! An expense claim with files, for the [`Office`].

use serde_json::{Value, json};

use super::office::Office;
use super::{Answer, Client, Server};

/// `ben`, then `lee`, who sees neither `secret`, nor `proof`, nor what is made of them, and then `finance`.
pub fn claim() -> Value {
    let hidden = json!({"secret": "hidden", "proof": "hidden", "amount": "hidden", "lines": "hidden"});
    json!({
        "format": 1, "key": "claim", "name": {"en": "Claim", "zh": "报销"}, "serial": "CLM", "title": "coalesce(secret, what)",
        "form": [
            {"key": "what", "type": "text", "label": "What", "summary": true},
            {"key": "secret", "type": "text", "label": "Diagnosis", "summary": true},
            {"key": "amount", "type": "money", "currency": "USD", "label": "Amount", "summary": true},
            {"key": "echo", "type": "text", "label": "Echo", "formula": "upper(secret)", "summary": true},
            {"key": "receipts", "type": "files", "label": "Receipts"},
            {"key": "proof", "type": "files", "label": "Proof"},
            {"key": "lines", "type": "table", "label": "Lines", "columns": [
                {"key": "item", "type": "text"}, {"key": "scan", "type": "files"}]},
            {"key": "note", "type": "text", "label": "Note", "checks": [{"that": "empty(note) or note != secret", "message": "Say something else."}]},
        ],
        "nodes": [
            {"id": "start", "type": "start"},
            {"id": "boss", "type": "task", "name": "Manager", "assignees": [{"manager": 1}],
             "fields": {"secret": "edit", "receipts": "edit", "proof": "edit"}},
            {"id": "terms", "type": "task", "name": "Legal", "assignees": [{"role": "legal"}], "fields": hidden},
            {"id": "books", "type": "task", "name": "Finance", "assignees": [{"role": "finance"}]},
            {"id": "end", "type": "end"},
        ],
        "edges": [
            {"from": "start", "to": "boss"}, {"from": "boss", "to": "terms"},
            {"from": "terms", "to": "books"}, {"from": "books", "to": "end"},
        ],
    })
}

impl Office {
    /// With the flow [`claim`], and a mail address for each of its people.
    pub async fn with_claims(server: &Server) -> Self {
        let office = Self::open(server).await;
        office.publish(claim()).await;
        for username in ["ann", "amy", "ben", "lee", "fay", "fred"] {
            office.change(username, json!({"email": format!("{username}@example.com")})).await;
        }
        office
    }
}

impl Client {
    pub async fn try_upload(&self, name: &str, bytes: impl Into<reqwest::Body>) -> Answer {
        Answer::to(self.request("POST", "/files").query(&[("name", name)]).body(bytes)).await
    }

    /// The value for a `files` field.
    pub async fn upload(&self, name: &str, bytes: impl Into<reqwest::Body>) -> Value {
        let answer = self.try_upload(name, bytes).await;
        assert_eq!(answer.status, 201, "{}", answer.body);
        answer.body
    }

    pub async fn download(&self, file: &Value, case: &str) -> Answer {
        self.call("GET", &format!("/files/{}?case={case}", file["id"].as_str().unwrap()), Value::Null).await
    }

    pub async fn comment(&self, case: &str, comment: Value) -> Answer {
        self.call("POST", &format!("/cases/{case}/comments"), comment).await
    }
}
