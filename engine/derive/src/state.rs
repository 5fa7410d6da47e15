use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Data, DataEnum, DataStruct, DeriveInput, Error, LitStr};

pub(crate) fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let Methods { read, write, list } = match &input.data {
        Data::Struct(data) => of_struct(data)?,
        Data::Enum(data) => of_enum(data)?,
        Data::Union(_) => return Err(Error::new_spanned(input, "expected a struct or an enum")),
    };
    let name = &input.ident;
    Ok(quote! {
        impl ::gemlock_core::State for #name {
            #[inline]
            fn sections(
                &self,
                visit: &mut impl FnMut(Option<&'static str>, &dyn ::gemlock_core::Section),
            ) {
                #read
            }

            #[inline]
            fn sections_mut(
                &mut self,
                visit: &mut impl FnMut(Option<&'static str>, &mut dyn ::gemlock_core::Section),
            ) {
                #write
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
    list: TokenStream,
}

fn of_struct(data: &DataStruct) -> syn::Result<Methods> {
    let (mut names, mut fields) = (Vec::new(), Vec::new());
    for field in &data.fields {
        let ident = field.ident.as_ref().ok_or(Error::new_spanned(field, "expected a name"))?;
        let flatten = Options::of(&field.attrs)?.flatten;
        names.push(if flatten { quote!(None) } else { quote!(Some(stringify!(#ident))) });
        fields.push(ident);
    }
    Ok(Methods {
        read: quote!(#(visit(#names, &self.#fields);)*),
        write: quote!(#(visit(#names, &mut self.#fields);)*),
        list: quote!(None),
    })
}

fn of_enum(data: &DataEnum) -> syn::Result<Methods> {
    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let mut lists = Vec::new();
    for variant in &data.variants {
        let list = Options::of(&variant.attrs)?.list;
        lists.push(list.map_or(quote!(None), |list| quote!(Some(#list))));
    }
    let state = quote!(::gemlock_core::State);
    Ok(Methods {
        read: quote!(match self { #(Self::#variants(part) => #state::sections(part, visit),)* }),
        write: quote! {
            match self { #(Self::#variants(part) => #state::sections_mut(part, visit),)* }
        },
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
