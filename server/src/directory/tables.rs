//! The rows of the directory. It is read whole, so a person's lists are JSON in their row.

use crate::table::table;

table! {
    people "people" {
        username,
        /// The username in lower case, by which people sign in.
        pub folded: String,
        pub name: String,
        pub email: Option<String>,
        pub department: Option<String>,
        pub other_departments: String,
        pub manager: Option<String>,
        pub roles: String,
        pub active: bool,
        pub attributes: String,
        pub source: String,
    }
}

table! {
    roles "roles" {
        key,
        pub name: String,
        pub parent: Option<String>,
    }
}

table! {
    departments "departments" {
        key,
        pub name: String,
        pub parent: Option<String>,
        pub head: Option<String>,
    }
}

table! {
    /// One row, which a change writes first so that changes take turns.
    directory_lock "directory_lock" {
        key,
    }
}
