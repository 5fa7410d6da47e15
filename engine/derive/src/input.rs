use proc_macro2::TokenStream;
use syn::{DeriveInput, parse_quote};

use crate::root;

/// Derives what every input needs, and the traits in `more`.
pub(crate) fn expand(mut item: DeriveInput, more: &TokenStream) -> TokenStream {
    let root = root::path();
    let derive = parse_quote! {
        #[derive(Clone, Debug, PartialEq, #more #root::serde::Serialize, #root::serde::Deserialize)]
    };
    item.attrs.insert(0, derive);
    item.attrs.push(parse_quote!(#[serde(rename_all = "snake_case")]));
    root::redirect(item, "serde")
}
