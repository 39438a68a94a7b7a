pub mod flows {
    use sea_orm::entity::prelude::*;

    #[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
    #[sea_orm(table_name = "flows")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub key: String,
        /// The number of its latest version.
        pub latest: i32,
        pub retired: bool,
    }

    #[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
    pub enum Relation {}

    impl ActiveModelBehavior for ActiveModel {}
}

pub mod versions {
    use baton_engine::flow::Flow;
    use sea_orm::entity::prelude::*;

    use crate::db;

    #[derive(Clone, Debug, PartialEq, DeriveEntityModel)]
    #[sea_orm(table_name = "flow_versions")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: i64,
        pub key: String,
        pub number: i32,
        /// The case whose own, changed copy of that number this is.
        pub case_id: Option<i64>,
        pub published: i64,
        pub publisher: String,
        pub note: Option<String>,
        pub document: String,
    }

    #[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
    pub enum Relation {}

    impl ActiveModelBehavior for ActiveModel {}

    impl Model {
        pub fn of(flow: &Flow, number: i32, publisher: &str) -> serde_json::Result<Self> {
            let now = db::now();
            Ok(Self {
                id: db::new_id(now),
                key: flow.key.to_string(),
                number,
                case_id: None,
                published: db::millis(now),
                publisher: publisher.into(),
                note: None,
                document: serde_json::to_string(flow)?,
            })
        }
    }

    /// A flow's versions, without the copies that single cases have.
    pub fn published(key: &str) -> Select<Entity> {
        Entity::find().filter(Column::Key.eq(key)).filter(Column::CaseId.is_null())
    }
}
