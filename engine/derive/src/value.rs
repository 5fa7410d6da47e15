use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Field, Fields, parse_quote};

use crate::{root, since};

pub(crate) fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(Error::new_spanned(input, "store an enum as a `Tag`, and derive `Choice`"));
    };
    let root = root::path();
    let shape = match &data.fields {
        Fields::Named(fields) => {
            let fields = fields
                .named
                .iter()
                .map(|field| describe(field, &root))
                .collect::<syn::Result<Vec<_>>>()?;
            quote!(#root::Shape::Record(&[#(#fields),*]))
        }
        Fields::Unnamed(fields) if fields.unnamed.len() == 1 => {
            let Field { ty: inner, attrs, .. } = &fields.unnamed[0];
            if let Some(since) = since::find(attrs) {
                return Err(Error::new_spanned(since, "`since` needs a named field"));
            }
            quote!(<#inner as #root::Value>::SHAPE)
        }
        _ => return Err(Error::new_spanned(input, "expected named fields, or a newtype")),
    };
    let name = &input.ident;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        impl #generics #root::Value for #name #arguments #bounds {
            const SHAPE: #root::Shape = #shape;
        }
    })
}

fn describe(field: &Field, root: &TokenStream) -> syn::Result<TokenStream> {
    let Field { ident, ty, attrs, .. } = field;
    let since = since::revision(attrs)?;
    Ok(quote! {
        #root::Field {
            name: stringify!(#ident),
            offset: ::core::mem::offset_of!(Self, #ident),
            since: #since,
            shape: &<#ty as #root::Value>::SHAPE,
        }
    })
}

/// bytemuck's own complaint about padding speaks only of a transmute, so this adds one that helps.
pub(crate) fn derive_pod(mut item: DeriveInput) -> TokenStream {
    let (name, root) = (item.ident.clone(), root::path());
    let types: Vec<_> = match &item.data {
        Data::Struct(data) => data.fields.iter().map(|field| field.ty.clone()).collect(),
        Data::Enum(_) | Data::Union(_) => Vec::new(),
    };
    let problem = format!(
        "the record `{name}` has padding: put its wider fields first, and fill its end with a \
         field such as `spare: [u8; 2]`, up to a multiple of the widest number in it"
    );
    item.attrs.insert(0, parse_quote!(#[derive(#root::bytemuck::Pod, #root::bytemuck::Zeroable)]));
    let item = root::redirect(item, "bytemuck");
    quote! {
        const _: () = assert!(size_of::<#name>() == 0 #(+ size_of::<#types>())*, #problem);
        #item
    }
}
