//! Who someone is and what they may do.

mod account;
mod function;
mod grant;
mod provider;
mod session;
mod token;

pub use account::*;
pub use function::*;
pub use grant::*;
pub use provider::*;
pub use session::*;
pub use token::*;
