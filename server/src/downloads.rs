//! Who may open a file.

use axum::extract::State;
use axum::response::Response;
use baton_engine::ids::CaseId;
use baton_engine::say;
use serde::Deserialize;
use utoipa_axum::routes;

use crate::cases::{self, CaseKey};
use crate::http::{Access, Error, Path, Query, Result, Routes, language};
use crate::node::Node;
use crate::sessions::Caller;
use crate::{attachments, discussion};

pub fn routes() -> Routes {
    Routes::new().add(Access::SignedIn, routes!(download))
}

#[derive(Deserialize, utoipa::IntoParams)]
struct Through {
    /// A case in which I can see the file. A file that I have uploaded needs none.
    case: Option<CaseId>,
}

/// Download a file
#[utoipa::path(get, path = "/files/{id}", tag = "files", params(Through),
    responses((status = 200, body = Vec<u8>, content_type = "application/octet-stream")))]
async fn download(
    State(node): State<Node>,
    caller: Caller,
    Path(id): Path<String>,
    Query(Through { case }): Query<Through>,
) -> Result<Response> {
    let mut file = attachments::uploaded_by(&node, &caller.username, &[&id]).await?.remove(&id);
    if let (None, Some(case)) = (&file, &case) {
        let stored = cases::load(&node, CaseKey::of(case)?).await?;
        let in_form = cases::files::visible((&caller).into(), &stored)?;
        let in_comments =
            discussion::comments(&node.db, stored.key).await?.into_iter().flat_map(|comment| comment.files);
        if in_form.into_iter().chain(in_comments).any(|file| file.id == id) {
            file = attachments::find(&node, &id).await?;
        }
    }
    let missing = || {
        Error::not_found(
            "not-found",
            say!(language(), "There is no such file, or it is not open to you.", "文件不存在，或你无权查看。"),
        )
    };
    attachments::send(&node, file.ok_or_else(missing)?).await
}
