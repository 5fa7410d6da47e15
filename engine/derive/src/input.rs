use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput, Error, Field, parse_quote};

use crate::root;

/// Derives what every input needs, and the traits in `more`.
pub(crate) fn expand(mut item: DeriveInput, more: &TokenStream) -> TokenStream {
    let root = root::path();
    let refusals: TokenStream =
        fields(&item.data).map(|field| refuse_unportable(field.ty.to_token_stream())).collect();
    let derive = parse_quote! {
        #[derive(Clone, Debug, PartialEq, #more #root::serde::Serialize, #root::serde::Deserialize)]
    };
    item.attrs.insert(0, derive);
    item.attrs.push(parse_quote!(#[serde(rename_all = "snake_case")]));
    let item = root::redirect(item, "serde");
    quote!(#item #refusals)
}

fn fields(data: &Data) -> Box<dyn Iterator<Item = &Field> + '_> {
    match data {
        Data::Struct(data) => Box::new(data.fields.iter()),
        Data::Enum(data) => Box::new(data.variants.iter().flat_map(|variant| &variant.fields)),
        Data::Union(data) => Box::new(data.fields.named.iter()),
    }
}

/// A compile error for each part of a type that platforms compute with differently.
fn refuse_unportable(written: TokenStream) -> TokenStream {
    let refusal = |token: TokenTree| {
        let advice = match &token {
            TokenTree::Group(group) => return refuse_unportable(group.stream()),
            TokenTree::Ident(name) if name == "f32" || name == "f64" => "`Fx`, `Vec2` or `Stick`",
            TokenTree::Ident(name) if name == "usize" || name == "isize" => "`u32` or `i32`",
            _ => return TokenStream::new(),
        };
        let problem = format!("an input cannot hold `{token}`, which differs between platforms");
        Error::new(token.span(), format!("{problem}: write {advice}")).into_compile_error()
    };
    // After a semicolon comes an array's length, which may well be cast to a `usize`.
    let is_type = |token: &TokenTree| !matches!(token, TokenTree::Punct(it) if it.as_char() == ';');
    written.into_iter().take_while(is_type).map(refusal).collect()
}
