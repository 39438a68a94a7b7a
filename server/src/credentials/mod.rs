//! What proves who someone is: passwords, second factors and one-time secrets, and the throttle on guessing them.

pub mod account;
pub mod password;
pub mod throttle;
pub mod ticket;
pub mod totp;
