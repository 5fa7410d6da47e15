//! The derive macros of `gemlock-core`, which re-exports and documents them.

mod choice;
mod state;
mod value;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// Describes a `Pod` struct field by field. `#[since(N)]` names the rules revision that added one.
#[proc_macro_derive(Value, attributes(since))]
pub fn derive_value(input: TokenStream) -> TokenStream {
    finish(value::expand(&parse_macro_input!(input as DeriveInput)))
}

/// Names the variants of a fieldless enum, so that state can hold it in a `Tag`.
#[proc_macro_derive(Choice)]
pub fn derive_choice(input: TokenStream) -> TokenStream {
    finish(choice::expand(&parse_macro_input!(input as DeriveInput)))
}

/// Makes every field of a struct a section of the state, or lets an enum stand for several kinds
/// of part.
#[proc_macro_derive(State, attributes(state))]
pub fn derive_state(input: TokenStream) -> TokenStream {
    finish(state::expand(&parse_macro_input!(input as DeriveInput)))
}

fn finish(expansion: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}
