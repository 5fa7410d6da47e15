use syn::{Attribute, LitInt};

pub(crate) fn find(attributes: &[Attribute]) -> Option<&Attribute> {
    attributes.iter().find(|attribute| attribute.path().is_ident("since"))
}

/// The rules revision in `#[since(N)]`, or 0 without that attribute.
pub(crate) fn revision(attributes: &[Attribute]) -> syn::Result<u16> {
    find(attributes).map_or(Ok(0), |since| since.parse_args::<LitInt>()?.base10_parse())
}
