use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Field, Fields, LitInt};

pub(crate) fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(Error::new_spanned(input, "store an enum as a `Tag`, and derive `Choice`"));
    };
    let shape = match &data.fields {
        Fields::Named(fields) => {
            let fields = fields.named.iter().map(describe).collect::<syn::Result<Vec<_>>>()?;
            quote!(::gemlock_core::Shape::Record(&[#(#fields),*]))
        }
        Fields::Unnamed(fields) if fields.unnamed.len() == 1 => {
            let Field { ty: inner, attrs, .. } = &fields.unnamed[0];
            if let Some(since) = attrs.iter().find(|attribute| attribute.path().is_ident("since")) {
                return Err(Error::new_spanned(since, "`since` needs a named field"));
            }
            quote!(<#inner as ::gemlock_core::Value>::SHAPE)
        }
        _ => return Err(Error::new_spanned(input, "expected named fields, or a newtype")),
    };
    let name = &input.ident;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        impl #generics ::gemlock_core::Value for #name #arguments #bounds {
            const SHAPE: ::gemlock_core::Shape = #shape;
        }
    })
}

fn describe(field: &Field) -> syn::Result<TokenStream> {
    let Field { ident, ty, attrs, .. } = field;
    let since: u16 = match attrs.iter().find(|attribute| attribute.path().is_ident("since")) {
        Some(attribute) => attribute.parse_args::<LitInt>()?.base10_parse()?,
        None => 0,
    };
    Ok(quote! {
        ::gemlock_core::Field {
            name: stringify!(#ident),
            offset: ::core::mem::offset_of!(Self, #ident),
            since: #since,
            shape: &<#ty as ::gemlock_core::Value>::SHAPE,
        }
    })
}
