//! Macros that declare a game's many small types. They need no dependency besides the engine.

/// Declares enums that are spelled the same way in the state, in commands, in picks and in rulesets.
/// A variant that is added after a release goes last, with `#[since(N)]` for its rules revision.
#[macro_export]
macro_rules! terms {
    ($($(#[$meta:meta])* $name:ident { $($(#[$note:meta])* $variant:ident,)* })*) => {$(
        #[$crate::with_serde]
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[derive($crate::Choice, $crate::serde::Serialize, $crate::serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            $($(#[$note])* $variant,)*
        }

        impl $name {
            /// The number of variants.
            #[allow(dead_code)]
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
        #[$crate::with_serde]
        #[$crate::with_pod]
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[derive( $crate::Value, $crate::serde::Serialize)]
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
        #[$crate::with_serde]
        #[derive(Clone, Debug, PartialEq, Eq, $crate::serde::Serialize, $crate::serde::Deserialize)]
        #[serde(deny_unknown_fields, expecting = "a table")]
        #[non_exhaustive]
        $(#[$meta])*
        pub struct $name {
            $($(#[$note])* pub $field: $type,)*
        }
    )*};
}
