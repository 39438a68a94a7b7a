//! A change to the directory. It is made as the flow's publisher, so a flow can do only what they could by hand.

use baton_api::access::Function;
use baton_api::automation::{BuiltIn, PersonChange};
use baton_api::directory::Source;
use baton_engine::case::JobOrder;
use baton_engine::form::Data;
use baton_engine::ids::Username;
use baton_engine::say;
use sea_orm::{EntityTrait, QuerySelect};

use super::{Inputs, Setback};
use crate::audit;
use crate::directory::{Author, Change};
use crate::flows::tables::versions;
use crate::http::Result;
use crate::node::Node;
use crate::sessions::Caller;

const ACTION: &str = "step.ran";

pub async fn change(
    node: &Node,
    inputs: &Inputs<'_>,
    order: &JobOrder<'_>,
    wanted: &PersonChange,
) -> Result<Data, Setback> {
    let (snapshot, language) = (inputs.snapshot.clone(), inputs.language);
    let username = author(node, inputs, order).await?;
    let rights =
        snapshot.permissions.unattended(&snapshot.directory, &username, Function::People).ok_or_else(|| {
            let name = snapshot.directory.name(&username);
            Setback::Lasting(say!(
                language,
                "{name}, who published this version of the flow, may not edit people.",
                "发布此流程版本的{name}无权管理人员。"
            ))
        })?;
    let caller = Caller { username, rights, sign_in: None, snapshot };
    let mut change = Change::begin(node, Author::Caller(&caller, Function::People)).await?;
    // The entry is committed with the change, so that a job that comes again changes nothing twice.
    let job = inputs.job.to_string();
    if audit::has(&change.txn, ACTION, &job).await? {
        return Ok(Data::new());
    }
    let given = |text: &str| Some(inputs.fill_raw(text).trim().to_owned()).filter(|text| !text.is_empty());
    let username = Username::from(given(&wanted.username).unwrap_or_default());
    match change.before.people.get(&username).map(|user| user.source) {
        Some(_) if wanted.new => {
            let message = say!(language, "The username “{username}” is taken.", "用户名“{username}”已被占用。");
            return Err(Setback::Refused { code: "username-taken".into(), message });
        }
        None | Some(Source::Service) if !wanted.new => {
            let message = say!(language, "Nobody has the username “{username}”.", "不存在用户名为“{username}”的人员。");
            return Err(Setback::Refused { code: "person-not-found".into(), message });
        }
        _ => {}
    }
    let user = change.after.person(&username);
    user.name = given(&wanted.name).unwrap_or_else(|| user.name.clone());
    user.email = given(&wanted.email).or(user.email.take());
    user.department = given(&wanted.department).map(Into::into).or(user.department.take());
    user.manager = given(&wanted.manager).map(Into::into).or(user.manager.take());
    user.roles.retain(|role| !wanted.remove_roles.contains(role) && !wanted.add_roles.contains(role));
    user.roles.extend(wanted.add_roles.iter().cloned());
    user.active = wanted.active.unwrap_or(user.active);
    change.log.add(ACTION, &job, &(), &BuiltIn::Directory(wanted.clone()))?;
    change.commit().await?;
    Ok(Data::new())
}

/// A case's own copy of a version is its amender's, but for the steps that it leaves as they were.
async fn author(node: &Node, inputs: &Inputs<'_>, order: &JobOrder<'_>) -> Result<Username> {
    let own = &inputs.stored.version;
    let published = node.versions.numbered(&node.db, own.key(), own.number).await?;
    let is_unchanged = published.flow().node(order.step).is_some_and(|step| {
        own.flow().node(order.step).is_some_and(|copy| copy.jobs().eq(step.jobs()) && copy.library == step.library)
    });
    let version = versions::Entity::find_by_id(if is_unchanged { published.id } else { own.id });
    let publisher =
        version.select_only().column(versions::Column::Publisher).into_tuple::<String>().one(&node.db).await?;
    Ok(publisher.unwrap_or_default().into())
}
