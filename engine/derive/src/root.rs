//! The path by which generated code names the engine, and the crates that it re-exports.

use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{DeriveInput, Ident, parse_quote};

/// The name of the engine in the crate that is being compiled: core if it depends on that, and
/// otherwise the kit, which re-exports all of core.
fn name() -> String {
    match crate_name("gemlock-core").or_else(|_| crate_name("gemlock-kit")) {
        Ok(FoundCrate::Name(name)) => name,
        Ok(FoundCrate::Itself) | Err(_) => "gemlock_core".to_owned(),
    }
}

pub(crate) fn path() -> TokenStream {
    let name = Ident::new(&name(), Span::call_site());
    quote!(::#name)
}

/// Adds the attribute that tells the derives of `library` to use the engine's copy of it.
pub(crate) fn redirect(mut item: DeriveInput, library: &str) -> TokenStream {
    let (helper, path) =
        (Ident::new(library, Span::call_site()), format!("::{}::{library}", name()));
    item.attrs.push(parse_quote!(#[#helper(crate = #path)]));
    item.into_token_stream()
}
