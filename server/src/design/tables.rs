crate::table::table! {
    drafts "drafts" {
        key,
        pub revision: i32,
        /// The version that it began from.
        pub base: Option<i32>,
        pub edited: i64,
        pub editor: String,
        /// Nothing, while there is no change since the latest version. The row stays for its revision.
        pub document: Option<String>,
    }
}

crate::table::table! {
    runs "saved_runs" {
        key,
        #[sea_orm(primary_key, auto_increment = false)]
        pub name: String,
        pub document: String,
    }
}
