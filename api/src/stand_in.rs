//! Who acts for whom during an absence.

use baton_engine::directory::StandIn;
use serde::{Deserialize, Serialize};

/// A row of `GET /stand-ins`, and the answer of `POST /stand-ins`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Arrangement {
    pub id: String,
    #[serde(flatten)]
    pub stand_in: StandIn,
}
