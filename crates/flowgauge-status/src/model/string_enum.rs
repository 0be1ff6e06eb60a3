//! Enums whose values have one spelling, in JSON, in events and in text.

/// Defines an enum from `Variant = "spelling"` pairs, with `as_str`, `Display` and serde.
macro_rules! string_enum {
    (
        $(#[$attribute:meta])*
        pub enum $name:ident {
            $($(#[$about:meta])* $variant:ident = $spelling:literal,)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$about])* #[serde(rename = $spelling)] $variant,)+
        }

        impl $name {
            /// All values, in the order in which they sort.
            pub const ALL: &[Self] = &[$(Self::$variant,)+];

            /// The spellings of all values.
            #[doc(hidden)]
            pub const SPELLINGS: &[&str] = &[$($spelling,)+];

            /// Its spelling in JSON.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $spelling,)+
                }
            }
        }

        impl $crate::model::ToProto<String> for $name {
            fn to_proto(&self) -> String {
                self.as_str().to_owned()
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.as_str())
            }
        }
    };
}

pub(super) use string_enum;
