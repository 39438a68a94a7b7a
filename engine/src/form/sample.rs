//! A small sample company with lookup tables, for tests.

use serde_json::{from_value, json};

use super::Data;
use crate::directory::{Company, Directory};
use crate::expr::Scope;
use crate::ids::Username;
use crate::reference::Reference;

pub struct World {
    pub directory: Directory,
    pub reference: Reference,
    initiator: Username,
}

impl World {
    pub fn new() -> Self {
        let company: Company = from_value(json!({
            "people": [
                {"username": "amy", "name": "Amy Li", "department": "sales", "manager": "ben", "roles": ["staff"],
                 "attributes": {"site": "Shanghai"}},
                {"username": "ben", "name": "Ben Ode", "department": "sales"},
                {"username": "wei1", "name": "王伟"},
                {"username": "wei2", "name": "王伟"},
            ],
            "roles": [{"key": "staff", "name": "Staff"}, {"key": "auditor", "name": "Auditor"}],
            "departments": [
                {"key": "company", "name": "Company"},
                {"key": "sales", "name": "Sales", "parent": "company", "head": "ben"},
            ],
        }))
        .unwrap();
        let reference = json!({"tables": {
            "rates": {"name": "Rates", "rows": [["USD", "US dollar", "7.1"], ["EUR", "Euro", "7.8"]],
                "columns": [{"name": "code"}, {"name": "name"}, {"name": "rate", "type": "number"}]},
            "limits": {"name": "Limits", "matching": "bands", "rows": [["", "5000", "amy"], ["5000", "", "ben"]],
                "columns": [{"name": "from", "type": "number"}, {"name": "below", "type": "number"}, {"name": "approver", "type": "user"}]},
        }});
        Self { directory: company.into(), reference: from_value(reference).unwrap(), initiator: "amy".into() }
    }

    pub fn scope<'a>(&'a self, data: &'a Data) -> Scope<'a> {
        Scope::new(data, &self.initiator, &self.directory, &self.reference, "2027-01-02T09:30:00Z".parse().unwrap())
    }
}
