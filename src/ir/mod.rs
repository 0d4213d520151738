//! A small module shaped like LLVM's: dense typed ids, interned types and constants.
//!
//! It differs from LLVM's in three ways. Addresses are byte arithmetic ([`Op::Offset`]), so no
//! access depends on a type's layout. Function bodies hold no constant expressions. And an
//! instruction can name a SPIR-V operation outright, which is what builtins resolve to.

mod alias_scopes;
mod body;
pub mod bounds;
mod branching;
mod builder;
pub mod cfg;
mod choices;
pub mod components;
mod constants;
pub mod debug;
mod displacement;
mod expansion;
pub mod extents;
pub mod handles;
pub mod helpers;
mod hints;
mod id;
mod import;
mod instruction;
pub mod interface;
pub mod intrinsics;
pub mod layout;
pub mod legality;
pub mod merge;
mod metadata;
mod module;
pub mod pieces;
mod print;
mod retype;
mod shard;
pub mod shorthand;
mod stage;
mod types;
mod users;
mod verify;

pub use alias_scopes::*;
pub use body::*;
pub use builder::*;
pub use constants::*;
pub use displacement::*;
pub use expansion::*;
pub use hints::*;
pub use id::*;
pub use import::TableSizes;
pub use instruction::*;
pub use layout::Packing;
pub use metadata::*;
pub use module::*;
pub use print::Printer;
pub use shard::Shard;
pub use stage::Stage;
pub use types::*;
pub use users::Users;
pub use verify::verify;
