use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Data, DataEnum, DataStruct, DeriveInput, Error, LitStr};

use crate::{root, since};

pub(crate) fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let root = root::path();
    let Methods { read, write, check, list } = match &input.data {
        Data::Struct(data) => of_struct(data, &root)?,
        Data::Enum(data) => of_enum(data, &root)?,
        Data::Union(_) => return Err(Error::new_spanned(input, "expected a struct or an enum")),
    };
    let name = &input.ident;
    Ok(quote! {
        impl #root::State for #name {
            #[inline]
            fn sections(
                &self,
                revision: u16,
                visitor: &mut impl #root::Visitor,
            ) {
                #read
            }

            #[inline]
            fn sections_mut(
                &mut self,
                revision: u16,
                visitor: &mut impl #root::VisitorMut,
            ) {
                #write
            }

            fn check_fields(&self) -> ::core::result::Result<(), ::std::string::String> {
                #check
            }

            fn list(&self) -> Option<&'static str> {
                #list
            }
        }
    })
}

struct Methods {
    read: TokenStream,
    write: TokenStream,
    check: TokenStream,
    list: TokenStream,
}

fn of_struct(data: &DataStruct, root: &TokenStream) -> syn::Result<Methods> {
    let (mut read, mut write, mut check) = (quote!(), quote!(), quote!());
    for field in &data.fields {
        let ident = field.ident.as_ref().ok_or(Error::new_spanned(field, "expected a name"))?;
        let (name, ty) = (ident.to_string(), &field.ty);
        // With the type named, an error points at the field and not at the derive.
        let state_field = quote!(<#ty as #root::StateField>);
        let own =
            if Options::of(&field.attrs)?.flatten { quote!(None) } else { quote!(Some(#name)) };
        let (handles, issued) = (format!("{name}_handles"), format!("{name}_issued"));
        let names = quote!(#root::SectionNames { own: #own, handles: #handles, issued: #issued });
        let exists = match since::revision(&field.attrs)? {
            0 => quote!(),
            since => quote!(if revision >= #since),
        };
        read.extend(quote!(#exists { #state_field::sections(&self.#ident, #names, visitor); }));
        write.extend(quote!(#exists { #state_field::sections_mut(&mut self.#ident, visitor); }));
        check.extend(quote! {
            #state_field::check(&self.#ident).map_err(|problem| format!("in {}, {problem}", #name))?;
        });
    }
    Ok(Methods { read, write, check: quote!(#check Ok(())), list: quote!(None) })
}

fn of_enum(data: &DataEnum, root: &TokenStream) -> syn::Result<Methods> {
    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let mut lists = Vec::new();
    for variant in &data.variants {
        if let Some(since) = since::find(&variant.attrs) {
            return Err(Error::new_spanned(since, "`since` needs a named field"));
        }
        let list = Options::of(&variant.attrs)?.list;
        lists.push(list.map_or(quote!(None), |list| quote!(Some(#list))));
    }
    let forward = |call: TokenStream| quote!(match self { #(Self::#variants(part) => #root::State::#call,)* });
    Ok(Methods {
        read: forward(quote!(sections(part, revision, visitor))),
        write: forward(quote!(sections_mut(part, revision, visitor))),
        check: forward(quote!(check_fields(part))),
        list: quote!(match self { #(Self::#variants(_) => #lists,)* }),
    })
}

#[derive(Default)]
struct Options {
    flatten: bool,
    list: Option<LitStr>,
}

impl Options {
    fn of(attributes: &[Attribute]) -> syn::Result<Self> {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("state")) {
            attribute.parse_nested_meta(|meta| {
                if meta.path.is_ident("flatten") {
                    options.flatten = true;
                } else if meta.path.is_ident("list") {
                    options.list = Some(meta.value()?.parse()?);
                } else {
                    return Err(meta.error("expected `flatten` or `list = \"name\"`"));
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}
