use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error};

use crate::{root, since};

pub(crate) fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let Data::Enum(data) = &input.data else {
        return Err(Error::new_spanned(input, "expected an enum"));
    };
    if !(1..=256).contains(&data.variants.len()) {
        return Err(Error::new_spanned(input, "expected 1 to 256 variants"));
    }
    let irregular = data.variants.iter().find(|v| !v.fields.is_empty() || v.discriminant.is_some());
    if let Some(variant) = irregular {
        return Err(Error::new_spanned(variant, "expected no fields and no discriminant"));
    }
    let mut revisions = Vec::new();
    for variant in &data.variants {
        let revision = since::revision(&variant.attrs)?;
        if revisions.last().map_or(revision > 0, |&before| revision < before) {
            let problem = "variants go in the order of their `since`, and the first has none";
            return Err(Error::new_spanned(variant, problem));
        }
        revisions.push(revision);
    }
    let (name, root) = (&input.ident, root::path());
    let variants = data.variants.iter().map(|variant| &variant.ident);
    let names = data.variants.iter().map(|variant| snake_case(&variant.ident.to_string()));
    Ok(quote! {
        impl #root::Choice for #name {
            const ALL: &'static [Self] = &[#(Self::#variants),*];
            const NAMES: &'static [&'static str] = &[#(#names),*];
            const SINCE: &'static [u16] = &[#(#revisions),*];

            #[inline]
            fn index(self) -> usize {
                self as usize
            }
        }
    })
}

/// Converts a variant's name to snake case exactly as serde does: every capital starts a word.
/// Rulesets use names from both.
fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for character in name.chars() {
        if character.is_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(character.to_ascii_lowercase());
    }
    snake
}
