//! Choosing and checking passwords, as OWASP ASVS 5.0 asks: length and guessability count, composition does not.

use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use baton_engine::say;
use tokio::sync::Semaphore;

use crate::http::{Error, Result, language};

const MIN_CHARACTERS: usize = 12;
const MAX_CHARACTERS: usize = 256;

/// Each hash takes 19 MB and a core, so a crowd at the sign-in page waits its turn.
static HASHING: Semaphore = Semaphore::const_new(2);

/// Hashes a new password, if it is good enough. `about` holds words that are too easy a guess for this person.
pub async fn choose(password: &str, about: &[&str]) -> Result<String> {
    if !(MIN_CHARACTERS..=MAX_CHARACTERS).contains(&password.chars().count()) {
        let detail = say!(
            language(),
            "A password has {MIN_CHARACTERS} to {MAX_CHARACTERS} characters. A few unrelated words make a good one.",
            "密码长度须为 {MIN_CHARACTERS} 到 {MAX_CHARACTERS} 个字符。几个不相关的词连在一起就是好密码。"
        );
        return Err(Error::invalid("password-length", detail));
    }
    let (password, about) = (password.to_owned(), about.iter().map(|&word| word.to_owned()).collect::<Vec<_>>());
    let hash = in_turn(move || {
        let about: Vec<_> = about.iter().map(String::as_str).chain(["baton"]).collect();
        let guessable = zxcvbn::zxcvbn(&password, &about).score() < zxcvbn::Score::Three;
        (!guessable).then(|| Argon2::default().hash_password(password.as_bytes()))
    });
    let hash = hash.await?.ok_or_else(|| {
        let detail = say!(
            language(),
            "This password is common or easy to guess. A few unrelated words make a good one.",
            "这个密码太常见或太容易猜到。几个不相关的词连在一起就是好密码。"
        );
        Error::invalid("password-guessable", detail)
    })?;
    Ok(hash.map_err(|error| anyhow::anyhow!("hashing a password: {error}"))?.to_string())
}

/// Takes as long without a hash as with one, so that time does not tell who has an account.
pub async fn matches(password: &str, hash: Option<String>) -> Result<bool> {
    let password = password.to_owned();
    in_turn(move || match hash {
        Some(hash) => Argon2::default().verify_password(password.as_bytes(), hash.as_str()).is_ok(),
        None => {
            std::hint::black_box(Argon2::default().hash_password(password.as_bytes()).ok());
            false
        }
    })
    .await
}

async fn in_turn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let turn = HASHING.acquire().await.map_err(anyhow::Error::from)?;
    // The thread keeps the turn, since it runs on even if the request is dropped.
    let hashing = move || {
        let (done, _turn) = (work(), turn);
        // Otherwise the allocator holds on to the hash's memory.
        mimalloc::collect(true);
        done
    };
    Ok(tokio::task::spawn_blocking(hashing).await?)
}
