//! Codes from an authenticator app (RFC 6238).

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use baton_api::access::SecondFactorOffer;
use baton_engine::ids::Username;
use qrcode::QrCode;
use qrcode::render::svg;
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter};
use totp_rs::{Builder, Secret, Totp};

use super::account::{Column, Entity};
use crate::http::Result;

pub fn offer(username: &Username) -> anyhow::Result<SecondFactorOffer> {
    let secret = Secret::new_stack(rand::random()).to_base32();
    let picture = QrCode::new(generator(username.as_str(), &secret)?.to_url()?)?.render::<svg::Color>().build();
    Ok(SecondFactorOffer { secret, image: format!("data:image/svg+xml;base64,{}", STANDARD.encode(picture)) })
}

/// Whether `code` is right now, and later than any that the person has used.
pub async fn accept(db: &impl ConnectionTrait, username: &str, secret: &str, code: &str) -> Result<bool> {
    let code: String = code.split_whitespace().collect();
    let Some(step) = generator(username, secret)?.check_current(&code).map(u64::cast_signed) else { return Ok(false) };
    let unused = Entity::update_many().filter(Column::Username.eq(username)).filter(Column::TotpStep.lt(step));
    Ok(unused.col_expr(Column::TotpStep, step.into()).exec(db).await?.rows_affected == 1)
}

fn generator(username: &str, secret: &str) -> anyhow::Result<Totp> {
    let builder = Builder::new().with_secret(Secret::try_from_base32(secret)?);
    Ok(builder.with_issuer(Some("Baton")).with_account_name(username).build()?)
}
