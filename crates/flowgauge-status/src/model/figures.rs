//! How a struct of the status is declared, so that its JSON and its protobuf copy follow from it.

use std::collections::BTreeMap;

use flowgauge_proto as proto;

use super::{Name, State, Unit};

/// Declares a struct of the status, and with `as` the protobuf message that it is copied to.
///
/// Each field is copied to the message's field of the same name, so a field that the message lacks
/// does not compile. To leave a field out, follow its type with `=> not_copied`.
///
/// A float's name gives its range, which is checked when a report is read: a name with `seconds`,
/// `per_second` or `cores` is an amount, and any other is a share from 0 to 1.
macro_rules! figures {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident as $message:ident {
            $($(#[$about:meta])* pub $field:ident: $type:ty $(=> $mark:ident)?,)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "camelCase", default)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$about])* pub $field: $type,)+
        }

        impl $crate::model::ToProto<flowgauge_proto::$message> for $name {
            fn to_proto(&self) -> flowgauge_proto::$message {
                let mut message = flowgauge_proto::$message::default();
                $(figures!(@copy self, message, $field $(, $mark)?);)+
                message
            }
        }

        impl $crate::model::ToProto<flowgauge_proto::$message> for Box<$name> {
            fn to_proto(&self) -> flowgauge_proto::$message {
                $crate::model::ToProto::to_proto(&**self)
            }
        }

        // A message within a message is always optional.
        impl $crate::model::ToProto<Option<flowgauge_proto::$message>> for $name {
            fn to_proto(&self) -> Option<flowgauge_proto::$message> {
                Some($crate::model::ToProto::to_proto(self))
            }
        }
    };
    (@copy $from:ident, $to:ident, $field:ident) => {
        $to.$field = $crate::model::ToProto::to_proto(&$from.$field)
    };
    (@copy $from:ident, $to:ident, $field:ident, not_copied) => {};
}

pub(super) use figures;

/// Copies a value of the status to the type `P` that stands for it in protobuf.
pub(crate) trait ToProto<P> {
    fn to_proto(&self) -> P;
}

/// Implements [`ToProto`] for types that are the same in protobuf.
macro_rules! unchanged {
    ($($type:ty),+) => {$(
        impl ToProto<$type> for $type {
            fn to_proto(&self) -> $type {
                self.to_owned()
            }
        }
    )+};
}

unchanged!(bool, u32, u64, f64, String);

impl ToProto<String> for Name {
    fn to_proto(&self) -> String {
        self.to_string()
    }
}

impl ToProto<i32> for State {
    fn to_proto(&self) -> i32 {
        proto::State::from(*self).into()
    }
}

impl ToProto<i32> for Option<Unit> {
    fn to_proto(&self) -> i32 {
        self.unwrap_or_default().into()
    }
}

impl<T: ToProto<P>, P> ToProto<Option<P>> for Option<T> {
    fn to_proto(&self) -> Option<P> {
        self.as_ref().map(T::to_proto)
    }
}

impl<T: ToProto<P>, P> ToProto<Vec<P>> for Vec<T> {
    fn to_proto(&self) -> Vec<P> {
        self.iter().map(T::to_proto).collect()
    }
}

impl<K: ToProto<String>, T: ToProto<P>, P> ToProto<BTreeMap<String, P>> for BTreeMap<K, T> {
    fn to_proto(&self) -> BTreeMap<String, P> {
        let entry = |(key, value): (&K, &T)| (key.to_proto(), value.to_proto());
        self.iter().map(entry).collect()
    }
}
