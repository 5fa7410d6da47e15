//! Macros that declare a game's many small types. A crate that uses them must depend on `serde`,
//! and for `records!` on `bytemuck`.

/// Declares enums that are spelled the same way in the state, in commands and in rulesets. An enum
/// that sizes an array or keys an [`Every`](crate::ruleset::Every) cannot gain a variant after a
/// release.
#[macro_export]
macro_rules! terms {
    ($($(#[$meta:meta])* $name:ident { $($(#[$note:meta])* $variant:ident,)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[derive($crate::Choice, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            $($(#[$note])* $variant,)*
        }

        impl $name {
            /// The number of variants.
            pub const COUNT: usize = <Self as $crate::Choice>::ALL.len();
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad($crate::Choice::name(*self))
            }
        }
    )*};
}

/// Declares state records with public fields. Order the fields so that the record needs no padding.
#[macro_export]
macro_rules! records {
    ($($(#[$meta:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[derive(bytemuck::Pod, bytemuck::Zeroable, $crate::Value, serde::Serialize)]
        #[repr(C)]
        pub struct $name {
            $($(#[$note])* pub $field: $type,)*
        }
    )*};
}

/// Declares the tables of a ruleset, as structs with public fields that refuse unknown keys.
#[macro_export]
macro_rules! tables {
    ($($(#[$meta:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields, expecting = "a table")]
        #[non_exhaustive]
        $(#[$meta])*
        pub struct $name {
            $($(#[$note])* pub $field: $type,)*
        }
    )*};
}
