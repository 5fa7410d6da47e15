//! The procedural macros of `gemlock-core`, which re-exports them.

mod choice;
mod input;
mod root;
mod since;
mod state;
mod value;

use proc_macro::TokenStream;
use quote::quote;
use syn::{DeriveInput, parse_macro_input};

/// Describes a `Pod` struct field by field. `#[since(N)]` names the rules revision that added one.
#[proc_macro_derive(Value, attributes(since))]
pub fn derive_value(input: TokenStream) -> TokenStream {
    finish(value::expand(&parse_macro_input!(input as DeriveInput)))
}

/// Names the variants of a fieldless enum, so that state can hold it in a `Tag`. `#[since(N)]` names
/// the rules revision that added one.
#[proc_macro_derive(Choice, attributes(since))]
pub fn derive_choice(input: TokenStream) -> TokenStream {
    finish(choice::expand(&parse_macro_input!(input as DeriveInput)))
}

/// Makes every field of a struct a section of the state, or lets an enum stand for several kinds
/// of part. `#[since(N)]` names the rules revision that added a field.
#[proc_macro_derive(State, attributes(state, since))]
pub fn derive_state(input: TokenStream) -> TokenStream {
    finish(state::expand(&parse_macro_input!(input as DeriveInput)))
}

/// Declares the struct of a game's held controls. It derives `Clone`, `Copy`, `Debug`, `Default`,
/// `PartialEq` and serde's traits.
#[proc_macro_attribute]
pub fn held(_: TokenStream, item: TokenStream) -> TokenStream {
    input::expand(parse_macro_input!(item as DeriveInput), &quote!(Copy, Default,)).into()
}

/// Declares the enum of a game's commands, or a type that they hold. It derives `Clone`, `Debug`,
/// `PartialEq` and serde's traits, with names in snake case.
#[proc_macro_attribute]
pub fn commands(_: TokenStream, item: TokenStream) -> TokenStream {
    input::expand(parse_macro_input!(item as DeriveInput), &quote!()).into()
}

/// Points an item's serde derives at the engine's copy of serde.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn with_serde(_: TokenStream, item: TokenStream) -> TokenStream {
    root::redirect(parse_macro_input!(item as DeriveInput), "serde").into()
}

/// Derives `Pod` through the engine's copy of bytemuck, and explains any padding.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn with_pod(_: TokenStream, item: TokenStream) -> TokenStream {
    value::derive_pod(parse_macro_input!(item as DeriveInput)).into()
}

fn finish(expansion: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}
