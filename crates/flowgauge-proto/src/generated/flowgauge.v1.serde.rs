impl serde::Serialize for Activity {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        let variant = match self {
            Self::Unspecified => "ACTIVITY_UNSPECIFIED",
            Self::Data => "ACTIVITY_DATA",
            Self::Control => "ACTIVITY_CONTROL",
            Self::StarvedNamed => "ACTIVITY_STARVED_NAMED",
            Self::StarvedAny => "ACTIVITY_STARVED_ANY",
            Self::StarvedOutside => "ACTIVITY_STARVED_OUTSIDE",
            Self::Blocked => "ACTIVITY_BLOCKED",
            Self::Awaiting => "ACTIVITY_AWAITING",
            Self::Runnable => "ACTIVITY_RUNNABLE",
            Self::Paused => "ACTIVITY_PAUSED",
        };
        serializer.serialize_str(variant)
    }
}
impl<'de> serde::Deserialize<'de> for Activity {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "ACTIVITY_UNSPECIFIED",
            "ACTIVITY_DATA",
            "ACTIVITY_CONTROL",
            "ACTIVITY_STARVED_NAMED",
            "ACTIVITY_STARVED_ANY",
            "ACTIVITY_STARVED_OUTSIDE",
            "ACTIVITY_BLOCKED",
            "ACTIVITY_AWAITING",
            "ACTIVITY_RUNNABLE",
            "ACTIVITY_PAUSED",
        ];

        struct GeneratedVisitor;

        impl serde::de::Visitor<'_> for GeneratedVisitor {
            type Value = Activity;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(formatter, "expected one of: {:?}", &FIELDS)
            }

            fn visit_i64<E>(self, v: i64) -> std::result::Result<Self::Value, E>
            where
                E: serde::de::Error,
            {
                i32::try_from(v)
                    .ok()
                    .and_then(|x| x.try_into().ok().or_else(|| Some(Activity::default())))
                    .ok_or_else(|| {
                        serde::de::Error::invalid_value(serde::de::Unexpected::Signed(v), &self)
                    })
            }

            fn visit_u64<E>(self, v: u64) -> std::result::Result<Self::Value, E>
            where
                E: serde::de::Error,
            {
                i32::try_from(v)
                    .ok()
                    .and_then(|x| x.try_into().ok().or_else(|| Some(Activity::default())))
                    .ok_or_else(|| {
                        serde::de::Error::invalid_value(serde::de::Unexpected::Unsigned(v), &self)
                    })
            }

            fn visit_str<E>(self, value: &str) -> std::result::Result<Self::Value, E>
            where
                E: serde::de::Error,
            {
                match value {
                    "ACTIVITY_UNSPECIFIED" => Ok(Activity::Unspecified),
                    "ACTIVITY_DATA" => Ok(Activity::Data),
                    "ACTIVITY_CONTROL" => Ok(Activity::Control),
                    "ACTIVITY_STARVED_NAMED" => Ok(Activity::StarvedNamed),
                    "ACTIVITY_STARVED_ANY" => Ok(Activity::StarvedAny),
                    "ACTIVITY_STARVED_OUTSIDE" => Ok(Activity::StarvedOutside),
                    "ACTIVITY_BLOCKED" => Ok(Activity::Blocked),
                    "ACTIVITY_AWAITING" => Ok(Activity::Awaiting),
                    "ACTIVITY_RUNNABLE" => Ok(Activity::Runnable),
                    "ACTIVITY_PAUSED" => Ok(Activity::Paused),
                    _ => Ok(Activity::default()),
                }
            }
        }
        deserializer.deserialize_any(GeneratedVisitor)
    }
}
impl serde::Serialize for BusyParts {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.computing != 0. {
            len += 1;
        }
        if self.core_wait != 0. {
            len += 1;
        }
        if self.sleeping != 0. {
            len += 1;
        }
        if self.disk != 0. {
            len += 1;
        }
        if self.network != 0. {
            len += 1;
        }
        if self.unknown != 0. {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.BusyParts", len)?;
        if self.computing != 0. {
            struct_ser.serialize_field("computing", &self.computing)?;
        }
        if self.core_wait != 0. {
            struct_ser.serialize_field("coreWait", &self.core_wait)?;
        }
        if self.sleeping != 0. {
            struct_ser.serialize_field("sleeping", &self.sleeping)?;
        }
        if self.disk != 0. {
            struct_ser.serialize_field("disk", &self.disk)?;
        }
        if self.network != 0. {
            struct_ser.serialize_field("network", &self.network)?;
        }
        if self.unknown != 0. {
            struct_ser.serialize_field("unknown", &self.unknown)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for BusyParts {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "computing",
            "core_wait",
            "coreWait",
            "sleeping",
            "disk",
            "network",
            "unknown",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Computing,
            CoreWait,
            Sleeping,
            Disk,
            Network,
            Unknown,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "computing" => Ok(GeneratedField::Computing),
                            "coreWait" | "core_wait" => Ok(GeneratedField::CoreWait),
                            "sleeping" => Ok(GeneratedField::Sleeping),
                            "disk" => Ok(GeneratedField::Disk),
                            "network" => Ok(GeneratedField::Network),
                            "unknown" => Ok(GeneratedField::Unknown),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = BusyParts;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.BusyParts")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<BusyParts, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut computing__ = None;
                let mut core_wait__ = None;
                let mut sleeping__ = None;
                let mut disk__ = None;
                let mut network__ = None;
                let mut unknown__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Computing => {
                            if computing__.is_some() {
                                return Err(serde::de::Error::duplicate_field("computing"));
                            }
                            computing__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::CoreWait => {
                            if core_wait__.is_some() {
                                return Err(serde::de::Error::duplicate_field("coreWait"));
                            }
                            core_wait__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Sleeping => {
                            if sleeping__.is_some() {
                                return Err(serde::de::Error::duplicate_field("sleeping"));
                            }
                            sleeping__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Disk => {
                            if disk__.is_some() {
                                return Err(serde::de::Error::duplicate_field("disk"));
                            }
                            disk__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Network => {
                            if network__.is_some() {
                                return Err(serde::de::Error::duplicate_field("network"));
                            }
                            network__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Unknown => {
                            if unknown__.is_some() {
                                return Err(serde::de::Error::duplicate_field("unknown"));
                            }
                            unknown__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(BusyParts {
                    computing: computing__.unwrap_or_default(),
                    core_wait: core_wait__.unwrap_or_default(),
                    sleeping: sleeping__.unwrap_or_default(),
                    disk: disk__.unwrap_or_default(),
                    network: network__.unwrap_or_default(),
                    unknown: unknown__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.BusyParts", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Channel {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.link != 0 {
            len += 1;
        }
        if self.source_worker.is_some() {
            len += 1;
        }
        if self.target_worker.is_some() {
            len += 1;
        }
        if self.sender_remote {
            len += 1;
        }
        if self.receiver_remote {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Channel", len)?;
        if self.link != 0 {
            struct_ser.serialize_field("link", &self.link)?;
        }
        if let Some(v) = self.source_worker.as_ref() {
            struct_ser.serialize_field("sourceWorker", v)?;
        }
        if let Some(v) = self.target_worker.as_ref() {
            struct_ser.serialize_field("targetWorker", v)?;
        }
        if self.sender_remote {
            struct_ser.serialize_field("senderRemote", &self.sender_remote)?;
        }
        if self.receiver_remote {
            struct_ser.serialize_field("receiverRemote", &self.receiver_remote)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Channel {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "link",
            "source_worker",
            "sourceWorker",
            "target_worker",
            "targetWorker",
            "sender_remote",
            "senderRemote",
            "receiver_remote",
            "receiverRemote",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Link,
            SourceWorker,
            TargetWorker,
            SenderRemote,
            ReceiverRemote,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "link" => Ok(GeneratedField::Link),
                            "sourceWorker" | "source_worker" => Ok(GeneratedField::SourceWorker),
                            "targetWorker" | "target_worker" => Ok(GeneratedField::TargetWorker),
                            "senderRemote" | "sender_remote" => Ok(GeneratedField::SenderRemote),
                            "receiverRemote" | "receiver_remote" => Ok(GeneratedField::ReceiverRemote),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Channel;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Channel")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Channel, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut link__ = None;
                let mut source_worker__ = None;
                let mut target_worker__ = None;
                let mut sender_remote__ = None;
                let mut receiver_remote__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Link => {
                            if link__.is_some() {
                                return Err(serde::de::Error::duplicate_field("link"));
                            }
                            link__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::SourceWorker => {
                            if source_worker__.is_some() {
                                return Err(serde::de::Error::duplicate_field("sourceWorker"));
                            }
                            source_worker__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::TargetWorker => {
                            if target_worker__.is_some() {
                                return Err(serde::de::Error::duplicate_field("targetWorker"));
                            }
                            target_worker__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::SenderRemote => {
                            if sender_remote__.is_some() {
                                return Err(serde::de::Error::duplicate_field("senderRemote"));
                            }
                            sender_remote__ = Some(map_.next_value()?);
                        }
                        GeneratedField::ReceiverRemote => {
                            if receiver_remote__.is_some() {
                                return Err(serde::de::Error::duplicate_field("receiverRemote"));
                            }
                            receiver_remote__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Channel {
                    link: link__.unwrap_or_default(),
                    source_worker: source_worker__,
                    target_worker: target_worker__,
                    sender_remote: sender_remote__.unwrap_or_default(),
                    receiver_remote: receiver_remote__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Channel", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for ChannelFlow {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.source_worker.is_some() {
            len += 1;
        }
        if self.target_worker.is_some() {
            len += 1;
        }
        if self.blocked.is_some() {
            len += 1;
        }
        if self.starved.is_some() {
            len += 1;
        }
        if self.overloaded {
            len += 1;
        }
        if self.utilization.is_some() {
            len += 1;
        }
        if self.maximum.is_some() {
            len += 1;
        }
        if self.in_flight.is_some() {
            len += 1;
        }
        if self.queued.is_some() {
            len += 1;
        }
        if self.stashed.is_some() {
            len += 1;
        }
        if self.messages.is_some() {
            len += 1;
        }
        if self.retired {
            len += 1;
        }
        if self.stale {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.ChannelFlow", len)?;
        if let Some(v) = self.source_worker.as_ref() {
            struct_ser.serialize_field("sourceWorker", v)?;
        }
        if let Some(v) = self.target_worker.as_ref() {
            struct_ser.serialize_field("targetWorker", v)?;
        }
        if let Some(v) = self.blocked.as_ref() {
            struct_ser.serialize_field("blocked", v)?;
        }
        if let Some(v) = self.starved.as_ref() {
            struct_ser.serialize_field("starved", v)?;
        }
        if self.overloaded {
            struct_ser.serialize_field("overloaded", &self.overloaded)?;
        }
        if let Some(v) = self.utilization.as_ref() {
            struct_ser.serialize_field("utilization", v)?;
        }
        if let Some(v) = self.maximum.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("maximum", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.in_flight.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("inFlight", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.queued.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("queued", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.stashed.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("stashed", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.messages.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("messages", ToString::to_string(&v).as_str())?;
        }
        if self.retired {
            struct_ser.serialize_field("retired", &self.retired)?;
        }
        if self.stale {
            struct_ser.serialize_field("stale", &self.stale)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for ChannelFlow {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "source_worker",
            "sourceWorker",
            "target_worker",
            "targetWorker",
            "blocked",
            "starved",
            "overloaded",
            "utilization",
            "maximum",
            "in_flight",
            "inFlight",
            "queued",
            "stashed",
            "messages",
            "retired",
            "stale",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            SourceWorker,
            TargetWorker,
            Blocked,
            Starved,
            Overloaded,
            Utilization,
            Maximum,
            InFlight,
            Queued,
            Stashed,
            Messages,
            Retired,
            Stale,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "sourceWorker" | "source_worker" => Ok(GeneratedField::SourceWorker),
                            "targetWorker" | "target_worker" => Ok(GeneratedField::TargetWorker),
                            "blocked" => Ok(GeneratedField::Blocked),
                            "starved" => Ok(GeneratedField::Starved),
                            "overloaded" => Ok(GeneratedField::Overloaded),
                            "utilization" => Ok(GeneratedField::Utilization),
                            "maximum" => Ok(GeneratedField::Maximum),
                            "inFlight" | "in_flight" => Ok(GeneratedField::InFlight),
                            "queued" => Ok(GeneratedField::Queued),
                            "stashed" => Ok(GeneratedField::Stashed),
                            "messages" => Ok(GeneratedField::Messages),
                            "retired" => Ok(GeneratedField::Retired),
                            "stale" => Ok(GeneratedField::Stale),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = ChannelFlow;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.ChannelFlow")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<ChannelFlow, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut source_worker__ = None;
                let mut target_worker__ = None;
                let mut blocked__ = None;
                let mut starved__ = None;
                let mut overloaded__ = None;
                let mut utilization__ = None;
                let mut maximum__ = None;
                let mut in_flight__ = None;
                let mut queued__ = None;
                let mut stashed__ = None;
                let mut messages__ = None;
                let mut retired__ = None;
                let mut stale__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::SourceWorker => {
                            if source_worker__.is_some() {
                                return Err(serde::de::Error::duplicate_field("sourceWorker"));
                            }
                            source_worker__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::TargetWorker => {
                            if target_worker__.is_some() {
                                return Err(serde::de::Error::duplicate_field("targetWorker"));
                            }
                            target_worker__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Blocked => {
                            if blocked__.is_some() {
                                return Err(serde::de::Error::duplicate_field("blocked"));
                            }
                            blocked__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Starved => {
                            if starved__.is_some() {
                                return Err(serde::de::Error::duplicate_field("starved"));
                            }
                            starved__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Overloaded => {
                            if overloaded__.is_some() {
                                return Err(serde::de::Error::duplicate_field("overloaded"));
                            }
                            overloaded__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Utilization => {
                            if utilization__.is_some() {
                                return Err(serde::de::Error::duplicate_field("utilization"));
                            }
                            utilization__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Maximum => {
                            if maximum__.is_some() {
                                return Err(serde::de::Error::duplicate_field("maximum"));
                            }
                            maximum__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::InFlight => {
                            if in_flight__.is_some() {
                                return Err(serde::de::Error::duplicate_field("inFlight"));
                            }
                            in_flight__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Queued => {
                            if queued__.is_some() {
                                return Err(serde::de::Error::duplicate_field("queued"));
                            }
                            queued__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Stashed => {
                            if stashed__.is_some() {
                                return Err(serde::de::Error::duplicate_field("stashed"));
                            }
                            stashed__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Messages => {
                            if messages__.is_some() {
                                return Err(serde::de::Error::duplicate_field("messages"));
                            }
                            messages__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Retired => {
                            if retired__.is_some() {
                                return Err(serde::de::Error::duplicate_field("retired"));
                            }
                            retired__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Stale => {
                            if stale__.is_some() {
                                return Err(serde::de::Error::duplicate_field("stale"));
                            }
                            stale__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(ChannelFlow {
                    source_worker: source_worker__,
                    target_worker: target_worker__,
                    blocked: blocked__,
                    starved: starved__,
                    overloaded: overloaded__.unwrap_or_default(),
                    utilization: utilization__,
                    maximum: maximum__,
                    in_flight: in_flight__,
                    queued: queued__,
                    stashed: stashed__,
                    messages: messages__,
                    retired: retired__.unwrap_or_default(),
                    stale: stale__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.ChannelFlow", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for ChannelSample {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.sent_messages != 0 {
            len += 1;
        }
        if self.sent_records != 0 {
            len += 1;
        }
        if self.sent_bytes != 0 {
            len += 1;
        }
        if self.taken_messages != 0 {
            len += 1;
        }
        if self.taken_records != 0 {
            len += 1;
        }
        if self.taken_bytes != 0 {
            len += 1;
        }
        if self.discarded != 0 {
            len += 1;
        }
        if self.maximum != 0 {
            len += 1;
        }
        if self.in_flight != 0 {
            len += 1;
        }
        if self.queued != 0 {
            len += 1;
        }
        if self.stashed != 0 {
            len += 1;
        }
        if self.blocked_nanos != 0 {
            len += 1;
        }
        if self.starved_nanos != 0 {
            len += 1;
        }
        if self.blocked_waits != 0 {
            len += 1;
        }
        if self.longest_blocked_nanos != 0 {
            len += 1;
        }
        if self.observed_nanos != 0 {
            len += 1;
        }
        if self.filled_nanos != 0 {
            len += 1;
        }
        if self.overloaded_nanos != 0 {
            len += 1;
        }
        if self.blocked_senders != 0 {
            len += 1;
        }
        if self.starved_receivers != 0 {
            len += 1;
        }
        if self.overloaded {
            len += 1;
        }
        if self.sender_closed {
            len += 1;
        }
        if self.receiver_closed {
            len += 1;
        }
        if self.stale {
            len += 1;
        }
        if self.sender_seen {
            len += 1;
        }
        if self.receiver_seen {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.ChannelSample", len)?;
        if self.sent_messages != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("sentMessages", ToString::to_string(&self.sent_messages).as_str())?;
        }
        if self.sent_records != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("sentRecords", ToString::to_string(&self.sent_records).as_str())?;
        }
        if self.sent_bytes != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("sentBytes", ToString::to_string(&self.sent_bytes).as_str())?;
        }
        if self.taken_messages != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("takenMessages", ToString::to_string(&self.taken_messages).as_str())?;
        }
        if self.taken_records != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("takenRecords", ToString::to_string(&self.taken_records).as_str())?;
        }
        if self.taken_bytes != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("takenBytes", ToString::to_string(&self.taken_bytes).as_str())?;
        }
        if self.discarded != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("discarded", ToString::to_string(&self.discarded).as_str())?;
        }
        if self.maximum != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("maximum", ToString::to_string(&self.maximum).as_str())?;
        }
        if self.in_flight != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("inFlight", ToString::to_string(&self.in_flight).as_str())?;
        }
        if self.queued != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("queued", ToString::to_string(&self.queued).as_str())?;
        }
        if self.stashed != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("stashed", ToString::to_string(&self.stashed).as_str())?;
        }
        if self.blocked_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("blockedNanos", ToString::to_string(&self.blocked_nanos).as_str())?;
        }
        if self.starved_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("starvedNanos", ToString::to_string(&self.starved_nanos).as_str())?;
        }
        if self.blocked_waits != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("blockedWaits", ToString::to_string(&self.blocked_waits).as_str())?;
        }
        if self.longest_blocked_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("longestBlockedNanos", ToString::to_string(&self.longest_blocked_nanos).as_str())?;
        }
        if self.observed_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("observedNanos", ToString::to_string(&self.observed_nanos).as_str())?;
        }
        if self.filled_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("filledNanos", ToString::to_string(&self.filled_nanos).as_str())?;
        }
        if self.overloaded_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("overloadedNanos", ToString::to_string(&self.overloaded_nanos).as_str())?;
        }
        if self.blocked_senders != 0 {
            struct_ser.serialize_field("blockedSenders", &self.blocked_senders)?;
        }
        if self.starved_receivers != 0 {
            struct_ser.serialize_field("starvedReceivers", &self.starved_receivers)?;
        }
        if self.overloaded {
            struct_ser.serialize_field("overloaded", &self.overloaded)?;
        }
        if self.sender_closed {
            struct_ser.serialize_field("senderClosed", &self.sender_closed)?;
        }
        if self.receiver_closed {
            struct_ser.serialize_field("receiverClosed", &self.receiver_closed)?;
        }
        if self.stale {
            struct_ser.serialize_field("stale", &self.stale)?;
        }
        if self.sender_seen {
            struct_ser.serialize_field("senderSeen", &self.sender_seen)?;
        }
        if self.receiver_seen {
            struct_ser.serialize_field("receiverSeen", &self.receiver_seen)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for ChannelSample {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "sent_messages",
            "sentMessages",
            "sent_records",
            "sentRecords",
            "sent_bytes",
            "sentBytes",
            "taken_messages",
            "takenMessages",
            "taken_records",
            "takenRecords",
            "taken_bytes",
            "takenBytes",
            "discarded",
            "maximum",
            "in_flight",
            "inFlight",
            "queued",
            "stashed",
            "blocked_nanos",
            "blockedNanos",
            "starved_nanos",
            "starvedNanos",
            "blocked_waits",
            "blockedWaits",
            "longest_blocked_nanos",
            "longestBlockedNanos",
            "observed_nanos",
            "observedNanos",
            "filled_nanos",
            "filledNanos",
            "overloaded_nanos",
            "overloadedNanos",
            "blocked_senders",
            "blockedSenders",
            "starved_receivers",
            "starvedReceivers",
            "overloaded",
            "sender_closed",
            "senderClosed",
            "receiver_closed",
            "receiverClosed",
            "stale",
            "sender_seen",
            "senderSeen",
            "receiver_seen",
            "receiverSeen",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            SentMessages,
            SentRecords,
            SentBytes,
            TakenMessages,
            TakenRecords,
            TakenBytes,
            Discarded,
            Maximum,
            InFlight,
            Queued,
            Stashed,
            BlockedNanos,
            StarvedNanos,
            BlockedWaits,
            LongestBlockedNanos,
            ObservedNanos,
            FilledNanos,
            OverloadedNanos,
            BlockedSenders,
            StarvedReceivers,
            Overloaded,
            SenderClosed,
            ReceiverClosed,
            Stale,
            SenderSeen,
            ReceiverSeen,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "sentMessages" | "sent_messages" => Ok(GeneratedField::SentMessages),
                            "sentRecords" | "sent_records" => Ok(GeneratedField::SentRecords),
                            "sentBytes" | "sent_bytes" => Ok(GeneratedField::SentBytes),
                            "takenMessages" | "taken_messages" => Ok(GeneratedField::TakenMessages),
                            "takenRecords" | "taken_records" => Ok(GeneratedField::TakenRecords),
                            "takenBytes" | "taken_bytes" => Ok(GeneratedField::TakenBytes),
                            "discarded" => Ok(GeneratedField::Discarded),
                            "maximum" => Ok(GeneratedField::Maximum),
                            "inFlight" | "in_flight" => Ok(GeneratedField::InFlight),
                            "queued" => Ok(GeneratedField::Queued),
                            "stashed" => Ok(GeneratedField::Stashed),
                            "blockedNanos" | "blocked_nanos" => Ok(GeneratedField::BlockedNanos),
                            "starvedNanos" | "starved_nanos" => Ok(GeneratedField::StarvedNanos),
                            "blockedWaits" | "blocked_waits" => Ok(GeneratedField::BlockedWaits),
                            "longestBlockedNanos" | "longest_blocked_nanos" => Ok(GeneratedField::LongestBlockedNanos),
                            "observedNanos" | "observed_nanos" => Ok(GeneratedField::ObservedNanos),
                            "filledNanos" | "filled_nanos" => Ok(GeneratedField::FilledNanos),
                            "overloadedNanos" | "overloaded_nanos" => Ok(GeneratedField::OverloadedNanos),
                            "blockedSenders" | "blocked_senders" => Ok(GeneratedField::BlockedSenders),
                            "starvedReceivers" | "starved_receivers" => Ok(GeneratedField::StarvedReceivers),
                            "overloaded" => Ok(GeneratedField::Overloaded),
                            "senderClosed" | "sender_closed" => Ok(GeneratedField::SenderClosed),
                            "receiverClosed" | "receiver_closed" => Ok(GeneratedField::ReceiverClosed),
                            "stale" => Ok(GeneratedField::Stale),
                            "senderSeen" | "sender_seen" => Ok(GeneratedField::SenderSeen),
                            "receiverSeen" | "receiver_seen" => Ok(GeneratedField::ReceiverSeen),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = ChannelSample;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.ChannelSample")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<ChannelSample, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut sent_messages__ = None;
                let mut sent_records__ = None;
                let mut sent_bytes__ = None;
                let mut taken_messages__ = None;
                let mut taken_records__ = None;
                let mut taken_bytes__ = None;
                let mut discarded__ = None;
                let mut maximum__ = None;
                let mut in_flight__ = None;
                let mut queued__ = None;
                let mut stashed__ = None;
                let mut blocked_nanos__ = None;
                let mut starved_nanos__ = None;
                let mut blocked_waits__ = None;
                let mut longest_blocked_nanos__ = None;
                let mut observed_nanos__ = None;
                let mut filled_nanos__ = None;
                let mut overloaded_nanos__ = None;
                let mut blocked_senders__ = None;
                let mut starved_receivers__ = None;
                let mut overloaded__ = None;
                let mut sender_closed__ = None;
                let mut receiver_closed__ = None;
                let mut stale__ = None;
                let mut sender_seen__ = None;
                let mut receiver_seen__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::SentMessages => {
                            if sent_messages__.is_some() {
                                return Err(serde::de::Error::duplicate_field("sentMessages"));
                            }
                            sent_messages__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::SentRecords => {
                            if sent_records__.is_some() {
                                return Err(serde::de::Error::duplicate_field("sentRecords"));
                            }
                            sent_records__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::SentBytes => {
                            if sent_bytes__.is_some() {
                                return Err(serde::de::Error::duplicate_field("sentBytes"));
                            }
                            sent_bytes__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::TakenMessages => {
                            if taken_messages__.is_some() {
                                return Err(serde::de::Error::duplicate_field("takenMessages"));
                            }
                            taken_messages__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::TakenRecords => {
                            if taken_records__.is_some() {
                                return Err(serde::de::Error::duplicate_field("takenRecords"));
                            }
                            taken_records__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::TakenBytes => {
                            if taken_bytes__.is_some() {
                                return Err(serde::de::Error::duplicate_field("takenBytes"));
                            }
                            taken_bytes__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Discarded => {
                            if discarded__.is_some() {
                                return Err(serde::de::Error::duplicate_field("discarded"));
                            }
                            discarded__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Maximum => {
                            if maximum__.is_some() {
                                return Err(serde::de::Error::duplicate_field("maximum"));
                            }
                            maximum__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::InFlight => {
                            if in_flight__.is_some() {
                                return Err(serde::de::Error::duplicate_field("inFlight"));
                            }
                            in_flight__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Queued => {
                            if queued__.is_some() {
                                return Err(serde::de::Error::duplicate_field("queued"));
                            }
                            queued__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Stashed => {
                            if stashed__.is_some() {
                                return Err(serde::de::Error::duplicate_field("stashed"));
                            }
                            stashed__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::BlockedNanos => {
                            if blocked_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("blockedNanos"));
                            }
                            blocked_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::StarvedNanos => {
                            if starved_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("starvedNanos"));
                            }
                            starved_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::BlockedWaits => {
                            if blocked_waits__.is_some() {
                                return Err(serde::de::Error::duplicate_field("blockedWaits"));
                            }
                            blocked_waits__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::LongestBlockedNanos => {
                            if longest_blocked_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("longestBlockedNanos"));
                            }
                            longest_blocked_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::ObservedNanos => {
                            if observed_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("observedNanos"));
                            }
                            observed_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::FilledNanos => {
                            if filled_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("filledNanos"));
                            }
                            filled_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::OverloadedNanos => {
                            if overloaded_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("overloadedNanos"));
                            }
                            overloaded_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::BlockedSenders => {
                            if blocked_senders__.is_some() {
                                return Err(serde::de::Error::duplicate_field("blockedSenders"));
                            }
                            blocked_senders__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::StarvedReceivers => {
                            if starved_receivers__.is_some() {
                                return Err(serde::de::Error::duplicate_field("starvedReceivers"));
                            }
                            starved_receivers__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Overloaded => {
                            if overloaded__.is_some() {
                                return Err(serde::de::Error::duplicate_field("overloaded"));
                            }
                            overloaded__ = Some(map_.next_value()?);
                        }
                        GeneratedField::SenderClosed => {
                            if sender_closed__.is_some() {
                                return Err(serde::de::Error::duplicate_field("senderClosed"));
                            }
                            sender_closed__ = Some(map_.next_value()?);
                        }
                        GeneratedField::ReceiverClosed => {
                            if receiver_closed__.is_some() {
                                return Err(serde::de::Error::duplicate_field("receiverClosed"));
                            }
                            receiver_closed__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Stale => {
                            if stale__.is_some() {
                                return Err(serde::de::Error::duplicate_field("stale"));
                            }
                            stale__ = Some(map_.next_value()?);
                        }
                        GeneratedField::SenderSeen => {
                            if sender_seen__.is_some() {
                                return Err(serde::de::Error::duplicate_field("senderSeen"));
                            }
                            sender_seen__ = Some(map_.next_value()?);
                        }
                        GeneratedField::ReceiverSeen => {
                            if receiver_seen__.is_some() {
                                return Err(serde::de::Error::duplicate_field("receiverSeen"));
                            }
                            receiver_seen__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(ChannelSample {
                    sent_messages: sent_messages__.unwrap_or_default(),
                    sent_records: sent_records__.unwrap_or_default(),
                    sent_bytes: sent_bytes__.unwrap_or_default(),
                    taken_messages: taken_messages__.unwrap_or_default(),
                    taken_records: taken_records__.unwrap_or_default(),
                    taken_bytes: taken_bytes__.unwrap_or_default(),
                    discarded: discarded__.unwrap_or_default(),
                    maximum: maximum__.unwrap_or_default(),
                    in_flight: in_flight__.unwrap_or_default(),
                    queued: queued__.unwrap_or_default(),
                    stashed: stashed__.unwrap_or_default(),
                    blocked_nanos: blocked_nanos__.unwrap_or_default(),
                    starved_nanos: starved_nanos__.unwrap_or_default(),
                    blocked_waits: blocked_waits__.unwrap_or_default(),
                    longest_blocked_nanos: longest_blocked_nanos__.unwrap_or_default(),
                    observed_nanos: observed_nanos__.unwrap_or_default(),
                    filled_nanos: filled_nanos__.unwrap_or_default(),
                    overloaded_nanos: overloaded_nanos__.unwrap_or_default(),
                    blocked_senders: blocked_senders__.unwrap_or_default(),
                    starved_receivers: starved_receivers__.unwrap_or_default(),
                    overloaded: overloaded__.unwrap_or_default(),
                    sender_closed: sender_closed__.unwrap_or_default(),
                    receiver_closed: receiver_closed__.unwrap_or_default(),
                    stale: stale__.unwrap_or_default(),
                    sender_seen: sender_seen__.unwrap_or_default(),
                    receiver_seen: receiver_seen__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.ChannelSample", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Coverage {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.jumped_at_nanos != 0 {
            len += 1;
        }
        if self.unheard_nanos != 0 {
            len += 1;
        }
        if !self.unseen_senders.is_empty() {
            len += 1;
        }
        if !self.unseen_receivers.is_empty() {
            len += 1;
        }
        if !self.silent_senders.is_empty() {
            len += 1;
        }
        if !self.silent_receivers.is_empty() {
            len += 1;
        }
        if !self.unknown_queues.is_empty() {
            len += 1;
        }
        if !self.unnamed_channels.is_empty() {
            len += 1;
        }
        if !self.silent_operators.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Coverage", len)?;
        if self.jumped_at_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("jumpedAtNanos", ToString::to_string(&self.jumped_at_nanos).as_str())?;
        }
        if self.unheard_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("unheardNanos", ToString::to_string(&self.unheard_nanos).as_str())?;
        }
        if !self.unseen_senders.is_empty() {
            struct_ser.serialize_field("unseenSenders", &self.unseen_senders)?;
        }
        if !self.unseen_receivers.is_empty() {
            struct_ser.serialize_field("unseenReceivers", &self.unseen_receivers)?;
        }
        if !self.silent_senders.is_empty() {
            struct_ser.serialize_field("silentSenders", &self.silent_senders)?;
        }
        if !self.silent_receivers.is_empty() {
            struct_ser.serialize_field("silentReceivers", &self.silent_receivers)?;
        }
        if !self.unknown_queues.is_empty() {
            struct_ser.serialize_field("unknownQueues", &self.unknown_queues)?;
        }
        if !self.unnamed_channels.is_empty() {
            struct_ser.serialize_field("unnamedChannels", &self.unnamed_channels)?;
        }
        if !self.silent_operators.is_empty() {
            struct_ser.serialize_field("silentOperators", &self.silent_operators)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Coverage {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "jumped_at_nanos",
            "jumpedAtNanos",
            "unheard_nanos",
            "unheardNanos",
            "unseen_senders",
            "unseenSenders",
            "unseen_receivers",
            "unseenReceivers",
            "silent_senders",
            "silentSenders",
            "silent_receivers",
            "silentReceivers",
            "unknown_queues",
            "unknownQueues",
            "unnamed_channels",
            "unnamedChannels",
            "silent_operators",
            "silentOperators",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            JumpedAtNanos,
            UnheardNanos,
            UnseenSenders,
            UnseenReceivers,
            SilentSenders,
            SilentReceivers,
            UnknownQueues,
            UnnamedChannels,
            SilentOperators,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "jumpedAtNanos" | "jumped_at_nanos" => Ok(GeneratedField::JumpedAtNanos),
                            "unheardNanos" | "unheard_nanos" => Ok(GeneratedField::UnheardNanos),
                            "unseenSenders" | "unseen_senders" => Ok(GeneratedField::UnseenSenders),
                            "unseenReceivers" | "unseen_receivers" => Ok(GeneratedField::UnseenReceivers),
                            "silentSenders" | "silent_senders" => Ok(GeneratedField::SilentSenders),
                            "silentReceivers" | "silent_receivers" => Ok(GeneratedField::SilentReceivers),
                            "unknownQueues" | "unknown_queues" => Ok(GeneratedField::UnknownQueues),
                            "unnamedChannels" | "unnamed_channels" => Ok(GeneratedField::UnnamedChannels),
                            "silentOperators" | "silent_operators" => Ok(GeneratedField::SilentOperators),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Coverage;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Coverage")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Coverage, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut jumped_at_nanos__ = None;
                let mut unheard_nanos__ = None;
                let mut unseen_senders__ = None;
                let mut unseen_receivers__ = None;
                let mut silent_senders__ = None;
                let mut silent_receivers__ = None;
                let mut unknown_queues__ = None;
                let mut unnamed_channels__ = None;
                let mut silent_operators__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::JumpedAtNanos => {
                            if jumped_at_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("jumpedAtNanos"));
                            }
                            jumped_at_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::UnheardNanos => {
                            if unheard_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("unheardNanos"));
                            }
                            unheard_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::UnseenSenders => {
                            if unseen_senders__.is_some() {
                                return Err(serde::de::Error::duplicate_field("unseenSenders"));
                            }
                            unseen_senders__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::UnseenReceivers => {
                            if unseen_receivers__.is_some() {
                                return Err(serde::de::Error::duplicate_field("unseenReceivers"));
                            }
                            unseen_receivers__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::SilentSenders => {
                            if silent_senders__.is_some() {
                                return Err(serde::de::Error::duplicate_field("silentSenders"));
                            }
                            silent_senders__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::SilentReceivers => {
                            if silent_receivers__.is_some() {
                                return Err(serde::de::Error::duplicate_field("silentReceivers"));
                            }
                            silent_receivers__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::UnknownQueues => {
                            if unknown_queues__.is_some() {
                                return Err(serde::de::Error::duplicate_field("unknownQueues"));
                            }
                            unknown_queues__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::UnnamedChannels => {
                            if unnamed_channels__.is_some() {
                                return Err(serde::de::Error::duplicate_field("unnamedChannels"));
                            }
                            unnamed_channels__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::SilentOperators => {
                            if silent_operators__.is_some() {
                                return Err(serde::de::Error::duplicate_field("silentOperators"));
                            }
                            silent_operators__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Coverage {
                    jumped_at_nanos: jumped_at_nanos__.unwrap_or_default(),
                    unheard_nanos: unheard_nanos__.unwrap_or_default(),
                    unseen_senders: unseen_senders__.unwrap_or_default(),
                    unseen_receivers: unseen_receivers__.unwrap_or_default(),
                    silent_senders: silent_senders__.unwrap_or_default(),
                    silent_receivers: silent_receivers__.unwrap_or_default(),
                    unknown_queues: unknown_queues__.unwrap_or_default(),
                    unnamed_channels: unnamed_channels__.unwrap_or_default(),
                    silent_operators: silent_operators__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Coverage", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for CpuSample {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.process_nanos.is_some() {
            len += 1;
        }
        if self.cores.is_some() {
            len += 1;
        }
        if self.idle_nanos != 0 {
            len += 1;
        }
        if self.idle_watched_nanos != 0 {
            len += 1;
        }
        if self.quota.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.CpuSample", len)?;
        if let Some(v) = self.process_nanos.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("processNanos", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.cores.as_ref() {
            struct_ser.serialize_field("cores", v)?;
        }
        if self.idle_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("idleNanos", ToString::to_string(&self.idle_nanos).as_str())?;
        }
        if self.idle_watched_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("idleWatchedNanos", ToString::to_string(&self.idle_watched_nanos).as_str())?;
        }
        if let Some(v) = self.quota.as_ref() {
            struct_ser.serialize_field("quota", v)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for CpuSample {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "process_nanos",
            "processNanos",
            "cores",
            "idle_nanos",
            "idleNanos",
            "idle_watched_nanos",
            "idleWatchedNanos",
            "quota",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            ProcessNanos,
            Cores,
            IdleNanos,
            IdleWatchedNanos,
            Quota,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "processNanos" | "process_nanos" => Ok(GeneratedField::ProcessNanos),
                            "cores" => Ok(GeneratedField::Cores),
                            "idleNanos" | "idle_nanos" => Ok(GeneratedField::IdleNanos),
                            "idleWatchedNanos" | "idle_watched_nanos" => Ok(GeneratedField::IdleWatchedNanos),
                            "quota" => Ok(GeneratedField::Quota),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = CpuSample;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.CpuSample")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<CpuSample, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut process_nanos__ = None;
                let mut cores__ = None;
                let mut idle_nanos__ = None;
                let mut idle_watched_nanos__ = None;
                let mut quota__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::ProcessNanos => {
                            if process_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("processNanos"));
                            }
                            process_nanos__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Cores => {
                            if cores__.is_some() {
                                return Err(serde::de::Error::duplicate_field("cores"));
                            }
                            cores__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::IdleNanos => {
                            if idle_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("idleNanos"));
                            }
                            idle_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::IdleWatchedNanos => {
                            if idle_watched_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("idleWatchedNanos"));
                            }
                            idle_watched_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Quota => {
                            if quota__.is_some() {
                                return Err(serde::de::Error::duplicate_field("quota"));
                            }
                            quota__ = map_.next_value()?;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(CpuSample {
                    process_nanos: process_nanos__,
                    cores: cores__,
                    idle_nanos: idle_nanos__.unwrap_or_default(),
                    idle_watched_nanos: idle_watched_nanos__.unwrap_or_default(),
                    quota: quota__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.CpuSample", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for CpuStatistics {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.cores.is_some() {
            len += 1;
        }
        if self.used_cores.is_some() {
            len += 1;
        }
        if self.seconds.is_some() {
            len += 1;
        }
        if self.idle_cores.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.CpuStatistics", len)?;
        if let Some(v) = self.cores.as_ref() {
            struct_ser.serialize_field("cores", v)?;
        }
        if let Some(v) = self.used_cores.as_ref() {
            struct_ser.serialize_field("usedCores", v)?;
        }
        if let Some(v) = self.seconds.as_ref() {
            struct_ser.serialize_field("seconds", v)?;
        }
        if let Some(v) = self.idle_cores.as_ref() {
            struct_ser.serialize_field("idleCores", v)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for CpuStatistics {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "cores",
            "used_cores",
            "usedCores",
            "seconds",
            "idle_cores",
            "idleCores",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Cores,
            UsedCores,
            Seconds,
            IdleCores,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "cores" => Ok(GeneratedField::Cores),
                            "usedCores" | "used_cores" => Ok(GeneratedField::UsedCores),
                            "seconds" => Ok(GeneratedField::Seconds),
                            "idleCores" | "idle_cores" => Ok(GeneratedField::IdleCores),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = CpuStatistics;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.CpuStatistics")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<CpuStatistics, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut cores__ = None;
                let mut used_cores__ = None;
                let mut seconds__ = None;
                let mut idle_cores__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Cores => {
                            if cores__.is_some() {
                                return Err(serde::de::Error::duplicate_field("cores"));
                            }
                            cores__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::UsedCores => {
                            if used_cores__.is_some() {
                                return Err(serde::de::Error::duplicate_field("usedCores"));
                            }
                            used_cores__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Seconds => {
                            if seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("seconds"));
                            }
                            seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::IdleCores => {
                            if idle_cores__.is_some() {
                                return Err(serde::de::Error::duplicate_field("idleCores"));
                            }
                            idle_cores__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(CpuStatistics {
                    cores: cores__,
                    used_cores: used_cores__,
                    seconds: seconds__,
                    idle_cores: idle_cores__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.CpuStatistics", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for DetailEvent {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.workers.is_empty() {
            len += 1;
        }
        if !self.channels.is_empty() {
            len += 1;
        }
        if self.subject.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.DetailEvent", len)?;
        if !self.workers.is_empty() {
            struct_ser.serialize_field("workers", &self.workers)?;
        }
        if !self.channels.is_empty() {
            struct_ser.serialize_field("channels", &self.channels)?;
        }
        if let Some(v) = self.subject.as_ref() {
            match v {
                detail_event::Subject::Operator(v) => {
                    struct_ser.serialize_field("operator", v)?;
                }
                detail_event::Subject::Link(v) => {
                    struct_ser.serialize_field("link", v)?;
                }
            }
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for DetailEvent {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "workers",
            "channels",
            "operator",
            "link",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Workers,
            Channels,
            Operator,
            Link,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "workers" => Ok(GeneratedField::Workers),
                            "channels" => Ok(GeneratedField::Channels),
                            "operator" => Ok(GeneratedField::Operator),
                            "link" => Ok(GeneratedField::Link),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = DetailEvent;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.DetailEvent")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<DetailEvent, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut workers__ = None;
                let mut channels__ = None;
                let mut subject__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Workers => {
                            if workers__.is_some() {
                                return Err(serde::de::Error::duplicate_field("workers"));
                            }
                            workers__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Channels => {
                            if channels__.is_some() {
                                return Err(serde::de::Error::duplicate_field("channels"));
                            }
                            channels__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Operator => {
                            if subject__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operator"));
                            }
                            subject__ = map_.next_value::<::std::option::Option<_>>()?.map(detail_event::Subject::Operator);
                        }
                        GeneratedField::Link => {
                            if subject__.is_some() {
                                return Err(serde::de::Error::duplicate_field("link"));
                            }
                            subject__ = map_.next_value::<::std::option::Option<_>>()?.map(detail_event::Subject::Link)
;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(DetailEvent {
                    workers: workers__.unwrap_or_default(),
                    channels: channels__.unwrap_or_default(),
                    subject: subject__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.DetailEvent", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for DetailRequest {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.operators.is_empty() {
            len += 1;
        }
        if !self.links.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.DetailRequest", len)?;
        if !self.operators.is_empty() {
            struct_ser.serialize_field("operators", &self.operators)?;
        }
        if !self.links.is_empty() {
            struct_ser.serialize_field("links", &self.links)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for DetailRequest {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "operators",
            "links",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Operators,
            Links,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "operators" => Ok(GeneratedField::Operators),
                            "links" => Ok(GeneratedField::Links),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = DetailRequest;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.DetailRequest")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<DetailRequest, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut operators__ = None;
                let mut links__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Operators => {
                            if operators__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operators"));
                            }
                            operators__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Links => {
                            if links__.is_some() {
                                return Err(serde::de::Error::duplicate_field("links"));
                            }
                            links__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(DetailRequest {
                    operators: operators__.unwrap_or_default(),
                    links: links__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.DetailRequest", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for DiagnosisEvent {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.verdict.is_some() {
            len += 1;
        }
        if !self.verdicts.is_empty() {
            len += 1;
        }
        if !self.hints.is_empty() {
            len += 1;
        }
        if !self.suggestions.is_empty() {
            len += 1;
        }
        if !self.phases.is_empty() {
            len += 1;
        }
        if self.slowest_path.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.DiagnosisEvent", len)?;
        if let Some(v) = self.verdict.as_ref() {
            struct_ser.serialize_field("verdict", v)?;
        }
        if !self.verdicts.is_empty() {
            struct_ser.serialize_field("verdicts", &self.verdicts)?;
        }
        if !self.hints.is_empty() {
            struct_ser.serialize_field("hints", &self.hints)?;
        }
        if !self.suggestions.is_empty() {
            struct_ser.serialize_field("suggestions", &self.suggestions)?;
        }
        if !self.phases.is_empty() {
            struct_ser.serialize_field("phases", &self.phases)?;
        }
        if let Some(v) = self.slowest_path.as_ref() {
            struct_ser.serialize_field("slowestPath", v)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for DiagnosisEvent {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "verdict",
            "verdicts",
            "hints",
            "suggestions",
            "phases",
            "slowest_path",
            "slowestPath",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Verdict,
            Verdicts,
            Hints,
            Suggestions,
            Phases,
            SlowestPath,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "verdict" => Ok(GeneratedField::Verdict),
                            "verdicts" => Ok(GeneratedField::Verdicts),
                            "hints" => Ok(GeneratedField::Hints),
                            "suggestions" => Ok(GeneratedField::Suggestions),
                            "phases" => Ok(GeneratedField::Phases),
                            "slowestPath" | "slowest_path" => Ok(GeneratedField::SlowestPath),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = DiagnosisEvent;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.DiagnosisEvent")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<DiagnosisEvent, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut verdict__ = None;
                let mut verdicts__ = None;
                let mut hints__ = None;
                let mut suggestions__ = None;
                let mut phases__ = None;
                let mut slowest_path__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Verdict => {
                            if verdict__.is_some() {
                                return Err(serde::de::Error::duplicate_field("verdict"));
                            }
                            verdict__ = map_.next_value()?;
                        }
                        GeneratedField::Verdicts => {
                            if verdicts__.is_some() {
                                return Err(serde::de::Error::duplicate_field("verdicts"));
                            }
                            verdicts__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Hints => {
                            if hints__.is_some() {
                                return Err(serde::de::Error::duplicate_field("hints"));
                            }
                            hints__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Suggestions => {
                            if suggestions__.is_some() {
                                return Err(serde::de::Error::duplicate_field("suggestions"));
                            }
                            suggestions__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Phases => {
                            if phases__.is_some() {
                                return Err(serde::de::Error::duplicate_field("phases"));
                            }
                            phases__ = Some(map_.next_value()?);
                        }
                        GeneratedField::SlowestPath => {
                            if slowest_path__.is_some() {
                                return Err(serde::de::Error::duplicate_field("slowestPath"));
                            }
                            slowest_path__ = map_.next_value()?;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(DiagnosisEvent {
                    verdict: verdict__,
                    verdicts: verdicts__.unwrap_or_default(),
                    hints: hints__.unwrap_or_default(),
                    suggestions: suggestions__.unwrap_or_default(),
                    phases: phases__.unwrap_or_default(),
                    slowest_path: slowest_path__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.DiagnosisEvent", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Distribution {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.count != 0 {
            len += 1;
        }
        if self.longest_nanos != 0 {
            len += 1;
        }
        if self.first_bucket != 0 {
            len += 1;
        }
        if !self.weights.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Distribution", len)?;
        if self.count != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("count", ToString::to_string(&self.count).as_str())?;
        }
        if self.longest_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("longestNanos", ToString::to_string(&self.longest_nanos).as_str())?;
        }
        if self.first_bucket != 0 {
            struct_ser.serialize_field("firstBucket", &self.first_bucket)?;
        }
        if !self.weights.is_empty() {
            struct_ser.serialize_field("weights", &self.weights.iter().map(ToString::to_string).collect::<Vec<_>>())?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Distribution {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "count",
            "longest_nanos",
            "longestNanos",
            "first_bucket",
            "firstBucket",
            "weights",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Count,
            LongestNanos,
            FirstBucket,
            Weights,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "count" => Ok(GeneratedField::Count),
                            "longestNanos" | "longest_nanos" => Ok(GeneratedField::LongestNanos),
                            "firstBucket" | "first_bucket" => Ok(GeneratedField::FirstBucket),
                            "weights" => Ok(GeneratedField::Weights),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Distribution;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Distribution")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Distribution, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut count__ = None;
                let mut longest_nanos__ = None;
                let mut first_bucket__ = None;
                let mut weights__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Count => {
                            if count__.is_some() {
                                return Err(serde::de::Error::duplicate_field("count"));
                            }
                            count__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::LongestNanos => {
                            if longest_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("longestNanos"));
                            }
                            longest_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::FirstBucket => {
                            if first_bucket__.is_some() {
                                return Err(serde::de::Error::duplicate_field("firstBucket"));
                            }
                            first_bucket__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Weights => {
                            if weights__.is_some() {
                                return Err(serde::de::Error::duplicate_field("weights"));
                            }
                            weights__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Distribution {
                    count: count__.unwrap_or_default(),
                    longest_nanos: longest_nanos__.unwrap_or_default(),
                    first_bucket: first_bucket__.unwrap_or_default(),
                    weights: weights__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Distribution", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Event {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.run_id.is_empty() {
            len += 1;
        }
        if self.sequence != 0 {
            len += 1;
        }
        if self.elapsed_seconds != 0. {
            len += 1;
        }
        if self.kind.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Event", len)?;
        if !self.run_id.is_empty() {
            struct_ser.serialize_field("runId", &self.run_id)?;
        }
        if self.sequence != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("sequence", ToString::to_string(&self.sequence).as_str())?;
        }
        if self.elapsed_seconds != 0. {
            struct_ser.serialize_field("elapsedSeconds", &self.elapsed_seconds)?;
        }
        if let Some(v) = self.kind.as_ref() {
            match v {
                event::Kind::Topology(v) => {
                    struct_ser.serialize_field("topology", v)?;
                }
                event::Kind::RunState(v) => {
                    struct_ser.serialize_field("runState", v)?;
                }
                event::Kind::OperatorStatistics(v) => {
                    struct_ser.serialize_field("operatorStatistics", v)?;
                }
                event::Kind::FlowControl(v) => {
                    struct_ser.serialize_field("flowControl", v)?;
                }
                event::Kind::Diagnosis(v) => {
                    struct_ser.serialize_field("diagnosis", v)?;
                }
                event::Kind::Gap(v) => {
                    struct_ser.serialize_field("gap", v)?;
                }
                event::Kind::Detail(v) => {
                    struct_ser.serialize_field("detail", v)?;
                }
                event::Kind::Reply(v) => {
                    struct_ser.serialize_field("reply", v)?;
                }
            }
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Event {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "run_id",
            "runId",
            "sequence",
            "elapsed_seconds",
            "elapsedSeconds",
            "topology",
            "run_state",
            "runState",
            "operator_statistics",
            "operatorStatistics",
            "flow_control",
            "flowControl",
            "diagnosis",
            "gap",
            "detail",
            "reply",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            RunId,
            Sequence,
            ElapsedSeconds,
            Topology,
            RunState,
            OperatorStatistics,
            FlowControl,
            Diagnosis,
            Gap,
            Detail,
            Reply,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "runId" | "run_id" => Ok(GeneratedField::RunId),
                            "sequence" => Ok(GeneratedField::Sequence),
                            "elapsedSeconds" | "elapsed_seconds" => Ok(GeneratedField::ElapsedSeconds),
                            "topology" => Ok(GeneratedField::Topology),
                            "runState" | "run_state" => Ok(GeneratedField::RunState),
                            "operatorStatistics" | "operator_statistics" => Ok(GeneratedField::OperatorStatistics),
                            "flowControl" | "flow_control" => Ok(GeneratedField::FlowControl),
                            "diagnosis" => Ok(GeneratedField::Diagnosis),
                            "gap" => Ok(GeneratedField::Gap),
                            "detail" => Ok(GeneratedField::Detail),
                            "reply" => Ok(GeneratedField::Reply),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Event;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Event")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Event, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut run_id__ = None;
                let mut sequence__ = None;
                let mut elapsed_seconds__ = None;
                let mut kind__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::RunId => {
                            if run_id__.is_some() {
                                return Err(serde::de::Error::duplicate_field("runId"));
                            }
                            run_id__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Sequence => {
                            if sequence__.is_some() {
                                return Err(serde::de::Error::duplicate_field("sequence"));
                            }
                            sequence__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::ElapsedSeconds => {
                            if elapsed_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("elapsedSeconds"));
                            }
                            elapsed_seconds__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Topology => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("topology"));
                            }
                            kind__ = map_.next_value::<::std::option::Option<_>>()?.map(event::Kind::Topology)
;
                        }
                        GeneratedField::RunState => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("runState"));
                            }
                            kind__ = map_.next_value::<::std::option::Option<_>>()?.map(event::Kind::RunState)
;
                        }
                        GeneratedField::OperatorStatistics => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operatorStatistics"));
                            }
                            kind__ = map_.next_value::<::std::option::Option<_>>()?.map(event::Kind::OperatorStatistics)
;
                        }
                        GeneratedField::FlowControl => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("flowControl"));
                            }
                            kind__ = map_.next_value::<::std::option::Option<_>>()?.map(event::Kind::FlowControl)
;
                        }
                        GeneratedField::Diagnosis => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("diagnosis"));
                            }
                            kind__ = map_.next_value::<::std::option::Option<_>>()?.map(event::Kind::Diagnosis)
;
                        }
                        GeneratedField::Gap => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("gap"));
                            }
                            kind__ = map_.next_value::<::std::option::Option<_>>()?.map(event::Kind::Gap)
;
                        }
                        GeneratedField::Detail => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("detail"));
                            }
                            kind__ = map_.next_value::<::std::option::Option<_>>()?.map(event::Kind::Detail)
;
                        }
                        GeneratedField::Reply => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("reply"));
                            }
                            kind__ = map_.next_value::<::std::option::Option<_>>()?.map(event::Kind::Reply)
;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Event {
                    run_id: run_id__.unwrap_or_default(),
                    sequence: sequence__.unwrap_or_default(),
                    elapsed_seconds: elapsed_seconds__.unwrap_or_default(),
                    kind: kind__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Event", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Evidence {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.figure.is_empty() {
            len += 1;
        }
        if self.operator.is_some() {
            len += 1;
        }
        if self.link.is_some() {
            len += 1;
        }
        if self.value != 0. {
            len += 1;
        }
        if !self.text.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Evidence", len)?;
        if !self.figure.is_empty() {
            struct_ser.serialize_field("figure", &self.figure)?;
        }
        if let Some(v) = self.operator.as_ref() {
            struct_ser.serialize_field("operator", v)?;
        }
        if let Some(v) = self.link.as_ref() {
            struct_ser.serialize_field("link", v)?;
        }
        if self.value != 0. {
            struct_ser.serialize_field("value", &self.value)?;
        }
        if !self.text.is_empty() {
            struct_ser.serialize_field("text", &self.text)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Evidence {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "figure",
            "operator",
            "link",
            "value",
            "text",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Figure,
            Operator,
            Link,
            Value,
            Text,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "figure" => Ok(GeneratedField::Figure),
                            "operator" => Ok(GeneratedField::Operator),
                            "link" => Ok(GeneratedField::Link),
                            "value" => Ok(GeneratedField::Value),
                            "text" => Ok(GeneratedField::Text),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Evidence;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Evidence")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Evidence, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut figure__ = None;
                let mut operator__ = None;
                let mut link__ = None;
                let mut value__ = None;
                let mut text__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Figure => {
                            if figure__.is_some() {
                                return Err(serde::de::Error::duplicate_field("figure"));
                            }
                            figure__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Operator => {
                            if operator__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operator"));
                            }
                            operator__ = map_.next_value()?;
                        }
                        GeneratedField::Link => {
                            if link__.is_some() {
                                return Err(serde::de::Error::duplicate_field("link"));
                            }
                            link__ = map_.next_value()?;
                        }
                        GeneratedField::Value => {
                            if value__.is_some() {
                                return Err(serde::de::Error::duplicate_field("value"));
                            }
                            value__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Text => {
                            if text__.is_some() {
                                return Err(serde::de::Error::duplicate_field("text"));
                            }
                            text__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Evidence {
                    figure: figure__.unwrap_or_default(),
                    operator: operator__,
                    link: link__,
                    value: value__.unwrap_or_default(),
                    text: text__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Evidence", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for FlowControlEvent {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.links.is_empty() {
            len += 1;
        }
        if !self.summary.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.FlowControlEvent", len)?;
        if !self.links.is_empty() {
            struct_ser.serialize_field("links", &self.links)?;
        }
        if !self.summary.is_empty() {
            struct_ser.serialize_field("summary", &self.summary)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for FlowControlEvent {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "links",
            "summary",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Links,
            Summary,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "links" => Ok(GeneratedField::Links),
                            "summary" => Ok(GeneratedField::Summary),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = FlowControlEvent;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.FlowControlEvent")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<FlowControlEvent, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut links__ = None;
                let mut summary__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Links => {
                            if links__.is_some() {
                                return Err(serde::de::Error::duplicate_field("links"));
                            }
                            links__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Summary => {
                            if summary__.is_some() {
                                return Err(serde::de::Error::duplicate_field("summary"));
                            }
                            summary__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(FlowControlEvent {
                    links: links__.unwrap_or_default(),
                    summary: summary__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.FlowControlEvent", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for FollowRequest {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.run.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.FollowRequest", len)?;
        if !self.run.is_empty() {
            struct_ser.serialize_field("run", &self.run)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for FollowRequest {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "run",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Run,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "run" => Ok(GeneratedField::Run),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = FollowRequest;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.FollowRequest")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<FollowRequest, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut run__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Run => {
                            if run__.is_some() {
                                return Err(serde::de::Error::duplicate_field("run"));
                            }
                            run__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(FollowRequest {
                    run: run__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.FollowRequest", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for GapEvent {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.skipped != 0 {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.GapEvent", len)?;
        if self.skipped != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("skipped", ToString::to_string(&self.skipped).as_str())?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for GapEvent {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "skipped",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Skipped,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "skipped" => Ok(GeneratedField::Skipped),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = GapEvent;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.GapEvent")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<GapEvent, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut skipped__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Skipped => {
                            if skipped__.is_some() {
                                return Err(serde::de::Error::duplicate_field("skipped"));
                            }
                            skipped__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(GapEvent {
                    skipped: skipped__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.GapEvent", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for GaugeSample {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.name.is_empty() {
            len += 1;
        }
        if self.worker.is_some() {
            len += 1;
        }
        if self.value.is_some() {
            len += 1;
        }
        if self.peak.is_some() {
            len += 1;
        }
        if self.highest {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.GaugeSample", len)?;
        if !self.name.is_empty() {
            struct_ser.serialize_field("name", &self.name)?;
        }
        if let Some(v) = self.worker.as_ref() {
            struct_ser.serialize_field("worker", v)?;
        }
        if let Some(v) = self.value.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("value", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.peak.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("peak", ToString::to_string(&v).as_str())?;
        }
        if self.highest {
            struct_ser.serialize_field("highest", &self.highest)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for GaugeSample {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "name",
            "worker",
            "value",
            "peak",
            "highest",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Name,
            Worker,
            Value,
            Peak,
            Highest,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "name" => Ok(GeneratedField::Name),
                            "worker" => Ok(GeneratedField::Worker),
                            "value" => Ok(GeneratedField::Value),
                            "peak" => Ok(GeneratedField::Peak),
                            "highest" => Ok(GeneratedField::Highest),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = GaugeSample;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.GaugeSample")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<GaugeSample, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut name__ = None;
                let mut worker__ = None;
                let mut value__ = None;
                let mut peak__ = None;
                let mut highest__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Name => {
                            if name__.is_some() {
                                return Err(serde::de::Error::duplicate_field("name"));
                            }
                            name__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Worker => {
                            if worker__.is_some() {
                                return Err(serde::de::Error::duplicate_field("worker"));
                            }
                            worker__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Value => {
                            if value__.is_some() {
                                return Err(serde::de::Error::duplicate_field("value"));
                            }
                            value__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Peak => {
                            if peak__.is_some() {
                                return Err(serde::de::Error::duplicate_field("peak"));
                            }
                            peak__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Highest => {
                            if highest__.is_some() {
                                return Err(serde::de::Error::duplicate_field("highest"));
                            }
                            highest__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(GaugeSample {
                    name: name__.unwrap_or_default(),
                    worker: worker__,
                    value: value__,
                    peak: peak__,
                    highest: highest__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.GaugeSample", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for GaugeStatistics {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.name.is_empty() {
            len += 1;
        }
        if self.value.is_some() {
            len += 1;
        }
        if self.peak.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.GaugeStatistics", len)?;
        if !self.name.is_empty() {
            struct_ser.serialize_field("name", &self.name)?;
        }
        if let Some(v) = self.value.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("value", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.peak.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("peak", ToString::to_string(&v).as_str())?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for GaugeStatistics {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "name",
            "value",
            "peak",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Name,
            Value,
            Peak,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "name" => Ok(GeneratedField::Name),
                            "value" => Ok(GeneratedField::Value),
                            "peak" => Ok(GeneratedField::Peak),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = GaugeStatistics;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.GaugeStatistics")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<GaugeStatistics, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut name__ = None;
                let mut value__ = None;
                let mut peak__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Name => {
                            if name__.is_some() {
                                return Err(serde::de::Error::duplicate_field("name"));
                            }
                            name__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Value => {
                            if value__.is_some() {
                                return Err(serde::de::Error::duplicate_field("value"));
                            }
                            value__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Peak => {
                            if peak__.is_some() {
                                return Err(serde::de::Error::duplicate_field("peak"));
                            }
                            peak__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(GaugeStatistics {
                    name: name__.unwrap_or_default(),
                    value: value__,
                    peak: peak__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.GaugeStatistics", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for HeatScores {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.runtime.is_some() {
            len += 1;
        }
        if self.throughput.is_some() {
            len += 1;
        }
        if self.imbalance.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.HeatScores", len)?;
        if let Some(v) = self.runtime.as_ref() {
            struct_ser.serialize_field("runtime", v)?;
        }
        if let Some(v) = self.throughput.as_ref() {
            struct_ser.serialize_field("throughput", v)?;
        }
        if let Some(v) = self.imbalance.as_ref() {
            struct_ser.serialize_field("imbalance", v)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for HeatScores {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "runtime",
            "throughput",
            "imbalance",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Runtime,
            Throughput,
            Imbalance,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "runtime" => Ok(GeneratedField::Runtime),
                            "throughput" => Ok(GeneratedField::Throughput),
                            "imbalance" => Ok(GeneratedField::Imbalance),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = HeatScores;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.HeatScores")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<HeatScores, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut runtime__ = None;
                let mut throughput__ = None;
                let mut imbalance__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Runtime => {
                            if runtime__.is_some() {
                                return Err(serde::de::Error::duplicate_field("runtime"));
                            }
                            runtime__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Throughput => {
                            if throughput__.is_some() {
                                return Err(serde::de::Error::duplicate_field("throughput"));
                            }
                            throughput__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Imbalance => {
                            if imbalance__.is_some() {
                                return Err(serde::de::Error::duplicate_field("imbalance"));
                            }
                            imbalance__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(HeatScores {
                    runtime: runtime__,
                    throughput: throughput__,
                    imbalance: imbalance__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.HeatScores", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Hello {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.run.is_some() {
            len += 1;
        }
        if !self.run_key.is_empty() {
            len += 1;
        }
        if !self.process.is_empty() {
            len += 1;
        }
        if !self.instance.is_empty() {
            len += 1;
        }
        if !self.host.is_empty() {
            len += 1;
        }
        if self.elapsed_nanos != 0 {
            len += 1;
        }
        if self.events {
            len += 1;
        }
        if !self.settings.is_empty() {
            len += 1;
        }
        if !self.machine.is_empty() {
            len += 1;
        }
        if self.measures_blocked_time {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Hello", len)?;
        if let Some(v) = self.run.as_ref() {
            struct_ser.serialize_field("run", v)?;
        }
        if !self.run_key.is_empty() {
            struct_ser.serialize_field("runKey", &self.run_key)?;
        }
        if !self.process.is_empty() {
            struct_ser.serialize_field("process", &self.process)?;
        }
        if !self.instance.is_empty() {
            struct_ser.serialize_field("instance", &self.instance)?;
        }
        if !self.host.is_empty() {
            struct_ser.serialize_field("host", &self.host)?;
        }
        if self.elapsed_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("elapsedNanos", ToString::to_string(&self.elapsed_nanos).as_str())?;
        }
        if self.events {
            struct_ser.serialize_field("events", &self.events)?;
        }
        if !self.settings.is_empty() {
            struct_ser.serialize_field("settings", &self.settings)?;
        }
        if !self.machine.is_empty() {
            struct_ser.serialize_field("machine", &self.machine)?;
        }
        if self.measures_blocked_time {
            struct_ser.serialize_field("measuresBlockedTime", &self.measures_blocked_time)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Hello {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "run",
            "run_key",
            "runKey",
            "process",
            "instance",
            "host",
            "elapsed_nanos",
            "elapsedNanos",
            "events",
            "settings",
            "machine",
            "measures_blocked_time",
            "measuresBlockedTime",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Run,
            RunKey,
            Process,
            Instance,
            Host,
            ElapsedNanos,
            Events,
            Settings,
            Machine,
            MeasuresBlockedTime,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "run" => Ok(GeneratedField::Run),
                            "runKey" | "run_key" => Ok(GeneratedField::RunKey),
                            "process" => Ok(GeneratedField::Process),
                            "instance" => Ok(GeneratedField::Instance),
                            "host" => Ok(GeneratedField::Host),
                            "elapsedNanos" | "elapsed_nanos" => Ok(GeneratedField::ElapsedNanos),
                            "events" => Ok(GeneratedField::Events),
                            "settings" => Ok(GeneratedField::Settings),
                            "machine" => Ok(GeneratedField::Machine),
                            "measuresBlockedTime" | "measures_blocked_time" => Ok(GeneratedField::MeasuresBlockedTime),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Hello;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Hello")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Hello, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut run__ = None;
                let mut run_key__ = None;
                let mut process__ = None;
                let mut instance__ = None;
                let mut host__ = None;
                let mut elapsed_nanos__ = None;
                let mut events__ = None;
                let mut settings__ = None;
                let mut machine__ = None;
                let mut measures_blocked_time__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Run => {
                            if run__.is_some() {
                                return Err(serde::de::Error::duplicate_field("run"));
                            }
                            run__ = map_.next_value()?;
                        }
                        GeneratedField::RunKey => {
                            if run_key__.is_some() {
                                return Err(serde::de::Error::duplicate_field("runKey"));
                            }
                            run_key__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Process => {
                            if process__.is_some() {
                                return Err(serde::de::Error::duplicate_field("process"));
                            }
                            process__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Instance => {
                            if instance__.is_some() {
                                return Err(serde::de::Error::duplicate_field("instance"));
                            }
                            instance__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Host => {
                            if host__.is_some() {
                                return Err(serde::de::Error::duplicate_field("host"));
                            }
                            host__ = Some(map_.next_value()?);
                        }
                        GeneratedField::ElapsedNanos => {
                            if elapsed_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("elapsedNanos"));
                            }
                            elapsed_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Events => {
                            if events__.is_some() {
                                return Err(serde::de::Error::duplicate_field("events"));
                            }
                            events__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Settings => {
                            if settings__.is_some() {
                                return Err(serde::de::Error::duplicate_field("settings"));
                            }
                            settings__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Machine => {
                            if machine__.is_some() {
                                return Err(serde::de::Error::duplicate_field("machine"));
                            }
                            machine__ = Some(map_.next_value()?);
                        }
                        GeneratedField::MeasuresBlockedTime => {
                            if measures_blocked_time__.is_some() {
                                return Err(serde::de::Error::duplicate_field("measuresBlockedTime"));
                            }
                            measures_blocked_time__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Hello {
                    run: run__,
                    run_key: run_key__.unwrap_or_default(),
                    process: process__.unwrap_or_default(),
                    instance: instance__.unwrap_or_default(),
                    host: host__.unwrap_or_default(),
                    elapsed_nanos: elapsed_nanos__.unwrap_or_default(),
                    events: events__.unwrap_or_default(),
                    settings: settings__.unwrap_or_default(),
                    machine: machine__.unwrap_or_default(),
                    measures_blocked_time: measures_blocked_time__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Hello", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Hint {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.rule.is_empty() {
            len += 1;
        }
        if !self.operator.is_empty() {
            len += 1;
        }
        if self.link.is_some() {
            len += 1;
        }
        if !self.text.is_empty() {
            len += 1;
        }
        if !self.parameters.is_empty() {
            len += 1;
        }
        if self.gain != 0. {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Hint", len)?;
        if !self.rule.is_empty() {
            struct_ser.serialize_field("rule", &self.rule)?;
        }
        if !self.operator.is_empty() {
            struct_ser.serialize_field("operator", &self.operator)?;
        }
        if let Some(v) = self.link.as_ref() {
            struct_ser.serialize_field("link", v)?;
        }
        if !self.text.is_empty() {
            struct_ser.serialize_field("text", &self.text)?;
        }
        if !self.parameters.is_empty() {
            struct_ser.serialize_field("parameters", &self.parameters)?;
        }
        if self.gain != 0. {
            struct_ser.serialize_field("gain", &self.gain)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Hint {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "rule",
            "operator",
            "link",
            "text",
            "parameters",
            "gain",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Rule,
            Operator,
            Link,
            Text,
            Parameters,
            Gain,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "rule" => Ok(GeneratedField::Rule),
                            "operator" => Ok(GeneratedField::Operator),
                            "link" => Ok(GeneratedField::Link),
                            "text" => Ok(GeneratedField::Text),
                            "parameters" => Ok(GeneratedField::Parameters),
                            "gain" => Ok(GeneratedField::Gain),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Hint;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Hint")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Hint, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut rule__ = None;
                let mut operator__ = None;
                let mut link__ = None;
                let mut text__ = None;
                let mut parameters__ = None;
                let mut gain__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Rule => {
                            if rule__.is_some() {
                                return Err(serde::de::Error::duplicate_field("rule"));
                            }
                            rule__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Operator => {
                            if operator__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operator"));
                            }
                            operator__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Link => {
                            if link__.is_some() {
                                return Err(serde::de::Error::duplicate_field("link"));
                            }
                            link__ = map_.next_value()?;
                        }
                        GeneratedField::Text => {
                            if text__.is_some() {
                                return Err(serde::de::Error::duplicate_field("text"));
                            }
                            text__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Parameters => {
                            if parameters__.is_some() {
                                return Err(serde::de::Error::duplicate_field("parameters"));
                            }
                            parameters__ = Some(
                                map_.next_value::<std::collections::BTreeMap<_, _>>()?
                            );
                        }
                        GeneratedField::Gain => {
                            if gain__.is_some() {
                                return Err(serde::de::Error::duplicate_field("gain"));
                            }
                            gain__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Hint {
                    rule: rule__.unwrap_or_default(),
                    operator: operator__.unwrap_or_default(),
                    link: link__,
                    text: text__.unwrap_or_default(),
                    parameters: parameters__.unwrap_or_default(),
                    gain: gain__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Hint", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Hold {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.text.is_empty() {
            len += 1;
        }
        if self.age_nanos != 0 {
            len += 1;
        }
        if self.stuck {
            len += 1;
        }
        if self.cause.is_some() {
            len += 1;
        }
        if !self.victims.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Hold", len)?;
        if !self.text.is_empty() {
            struct_ser.serialize_field("text", &self.text)?;
        }
        if self.age_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("ageNanos", ToString::to_string(&self.age_nanos).as_str())?;
        }
        if self.stuck {
            struct_ser.serialize_field("stuck", &self.stuck)?;
        }
        if let Some(v) = self.cause.as_ref() {
            struct_ser.serialize_field("cause", v)?;
        }
        if !self.victims.is_empty() {
            struct_ser.serialize_field("victims", &self.victims)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Hold {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "text",
            "age_nanos",
            "ageNanos",
            "stuck",
            "cause",
            "victims",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Text,
            AgeNanos,
            Stuck,
            Cause,
            Victims,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "text" => Ok(GeneratedField::Text),
                            "ageNanos" | "age_nanos" => Ok(GeneratedField::AgeNanos),
                            "stuck" => Ok(GeneratedField::Stuck),
                            "cause" => Ok(GeneratedField::Cause),
                            "victims" => Ok(GeneratedField::Victims),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Hold;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Hold")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Hold, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut text__ = None;
                let mut age_nanos__ = None;
                let mut stuck__ = None;
                let mut cause__ = None;
                let mut victims__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Text => {
                            if text__.is_some() {
                                return Err(serde::de::Error::duplicate_field("text"));
                            }
                            text__ = Some(map_.next_value()?);
                        }
                        GeneratedField::AgeNanos => {
                            if age_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("ageNanos"));
                            }
                            age_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Stuck => {
                            if stuck__.is_some() {
                                return Err(serde::de::Error::duplicate_field("stuck"));
                            }
                            stuck__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Cause => {
                            if cause__.is_some() {
                                return Err(serde::de::Error::duplicate_field("cause"));
                            }
                            cause__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Victims => {
                            if victims__.is_some() {
                                return Err(serde::de::Error::duplicate_field("victims"));
                            }
                            victims__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Hold {
                    text: text__.unwrap_or_default(),
                    age_nanos: age_nanos__.unwrap_or_default(),
                    stuck: stuck__.unwrap_or_default(),
                    cause: cause__,
                    victims: victims__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Hold", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for IngestMessage {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.hello.is_some() {
            len += 1;
        }
        if self.topology.is_some() {
            len += 1;
        }
        if self.sample.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.IngestMessage", len)?;
        if let Some(v) = self.hello.as_ref() {
            struct_ser.serialize_field("hello", v)?;
        }
        if let Some(v) = self.topology.as_ref() {
            struct_ser.serialize_field("topology", v)?;
        }
        if let Some(v) = self.sample.as_ref() {
            struct_ser.serialize_field("sample", v)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for IngestMessage {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "hello",
            "topology",
            "sample",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Hello,
            Topology,
            Sample,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "hello" => Ok(GeneratedField::Hello),
                            "topology" => Ok(GeneratedField::Topology),
                            "sample" => Ok(GeneratedField::Sample),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = IngestMessage;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.IngestMessage")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<IngestMessage, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut hello__ = None;
                let mut topology__ = None;
                let mut sample__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Hello => {
                            if hello__.is_some() {
                                return Err(serde::de::Error::duplicate_field("hello"));
                            }
                            hello__ = map_.next_value()?;
                        }
                        GeneratedField::Topology => {
                            if topology__.is_some() {
                                return Err(serde::de::Error::duplicate_field("topology"));
                            }
                            topology__ = map_.next_value()?;
                        }
                        GeneratedField::Sample => {
                            if sample__.is_some() {
                                return Err(serde::de::Error::duplicate_field("sample"));
                            }
                            sample__ = map_.next_value()?;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(IngestMessage {
                    hello: hello__,
                    topology: topology__,
                    sample: sample__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.IngestMessage", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for LaneSample {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.cpu_nanos.is_some() {
            len += 1;
        }
        if self.input_wait_nanos.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.LaneSample", len)?;
        if let Some(v) = self.cpu_nanos.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("cpuNanos", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.input_wait_nanos.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("inputWaitNanos", ToString::to_string(&v).as_str())?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for LaneSample {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "cpu_nanos",
            "cpuNanos",
            "input_wait_nanos",
            "inputWaitNanos",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            CpuNanos,
            InputWaitNanos,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "cpuNanos" | "cpu_nanos" => Ok(GeneratedField::CpuNanos),
                            "inputWaitNanos" | "input_wait_nanos" => Ok(GeneratedField::InputWaitNanos),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = LaneSample;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.LaneSample")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<LaneSample, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut cpu_nanos__ = None;
                let mut input_wait_nanos__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::CpuNanos => {
                            if cpu_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("cpuNanos"));
                            }
                            cpu_nanos__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::InputWaitNanos => {
                            if input_wait_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("inputWaitNanos"));
                            }
                            input_wait_nanos__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(LaneSample {
                    cpu_nanos: cpu_nanos__,
                    input_wait_nanos: input_wait_nanos__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.LaneSample", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Latency {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.count != 0 {
            len += 1;
        }
        if self.mean_seconds.is_some() {
            len += 1;
        }
        if self.p50_seconds.is_some() {
            len += 1;
        }
        if self.p90_seconds.is_some() {
            len += 1;
        }
        if self.p99_seconds.is_some() {
            len += 1;
        }
        if self.longest_seconds.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Latency", len)?;
        if self.count != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("count", ToString::to_string(&self.count).as_str())?;
        }
        if let Some(v) = self.mean_seconds.as_ref() {
            struct_ser.serialize_field("meanSeconds", v)?;
        }
        if let Some(v) = self.p50_seconds.as_ref() {
            struct_ser.serialize_field("p50Seconds", v)?;
        }
        if let Some(v) = self.p90_seconds.as_ref() {
            struct_ser.serialize_field("p90Seconds", v)?;
        }
        if let Some(v) = self.p99_seconds.as_ref() {
            struct_ser.serialize_field("p99Seconds", v)?;
        }
        if let Some(v) = self.longest_seconds.as_ref() {
            struct_ser.serialize_field("longestSeconds", v)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Latency {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "count",
            "mean_seconds",
            "meanSeconds",
            "p50_seconds",
            "p50Seconds",
            "p90_seconds",
            "p90Seconds",
            "p99_seconds",
            "p99Seconds",
            "longest_seconds",
            "longestSeconds",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Count,
            MeanSeconds,
            P50Seconds,
            P90Seconds,
            P99Seconds,
            LongestSeconds,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "count" => Ok(GeneratedField::Count),
                            "meanSeconds" | "mean_seconds" => Ok(GeneratedField::MeanSeconds),
                            "p50Seconds" | "p50_seconds" => Ok(GeneratedField::P50Seconds),
                            "p90Seconds" | "p90_seconds" => Ok(GeneratedField::P90Seconds),
                            "p99Seconds" | "p99_seconds" => Ok(GeneratedField::P99Seconds),
                            "longestSeconds" | "longest_seconds" => Ok(GeneratedField::LongestSeconds),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Latency;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Latency")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Latency, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut count__ = None;
                let mut mean_seconds__ = None;
                let mut p50_seconds__ = None;
                let mut p90_seconds__ = None;
                let mut p99_seconds__ = None;
                let mut longest_seconds__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Count => {
                            if count__.is_some() {
                                return Err(serde::de::Error::duplicate_field("count"));
                            }
                            count__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::MeanSeconds => {
                            if mean_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("meanSeconds"));
                            }
                            mean_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::P50Seconds => {
                            if p50_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("p50Seconds"));
                            }
                            p50_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::P90Seconds => {
                            if p90_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("p90Seconds"));
                            }
                            p90_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::P99Seconds => {
                            if p99_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("p99Seconds"));
                            }
                            p99_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::LongestSeconds => {
                            if longest_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("longestSeconds"));
                            }
                            longest_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Latency {
                    count: count__.unwrap_or_default(),
                    mean_seconds: mean_seconds__,
                    p50_seconds: p50_seconds__,
                    p90_seconds: p90_seconds__,
                    p99_seconds: p99_seconds__,
                    longest_seconds: longest_seconds__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Latency", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Leg {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.kind.is_empty() {
            len += 1;
        }
        if !self.operator.is_empty() {
            len += 1;
        }
        if self.link.is_some() {
            len += 1;
        }
        if self.seconds != 0. {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Leg", len)?;
        if !self.kind.is_empty() {
            struct_ser.serialize_field("kind", &self.kind)?;
        }
        if !self.operator.is_empty() {
            struct_ser.serialize_field("operator", &self.operator)?;
        }
        if let Some(v) = self.link.as_ref() {
            struct_ser.serialize_field("link", v)?;
        }
        if self.seconds != 0. {
            struct_ser.serialize_field("seconds", &self.seconds)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Leg {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "kind",
            "operator",
            "link",
            "seconds",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Kind,
            Operator,
            Link,
            Seconds,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "kind" => Ok(GeneratedField::Kind),
                            "operator" => Ok(GeneratedField::Operator),
                            "link" => Ok(GeneratedField::Link),
                            "seconds" => Ok(GeneratedField::Seconds),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Leg;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Leg")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Leg, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut kind__ = None;
                let mut operator__ = None;
                let mut link__ = None;
                let mut seconds__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Kind => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("kind"));
                            }
                            kind__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Operator => {
                            if operator__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operator"));
                            }
                            operator__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Link => {
                            if link__.is_some() {
                                return Err(serde::de::Error::duplicate_field("link"));
                            }
                            link__ = map_.next_value()?;
                        }
                        GeneratedField::Seconds => {
                            if seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("seconds"));
                            }
                            seconds__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Leg {
                    kind: kind__.unwrap_or_default(),
                    operator: operator__.unwrap_or_default(),
                    link: link__,
                    seconds: seconds__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Leg", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for LengthSummary {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.count != 0 {
            len += 1;
        }
        if self.p50_seconds != 0. {
            len += 1;
        }
        if self.p90_seconds != 0. {
            len += 1;
        }
        if self.p99_seconds != 0. {
            len += 1;
        }
        if self.longest_seconds != 0. {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.LengthSummary", len)?;
        if self.count != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("count", ToString::to_string(&self.count).as_str())?;
        }
        if self.p50_seconds != 0. {
            struct_ser.serialize_field("p50Seconds", &self.p50_seconds)?;
        }
        if self.p90_seconds != 0. {
            struct_ser.serialize_field("p90Seconds", &self.p90_seconds)?;
        }
        if self.p99_seconds != 0. {
            struct_ser.serialize_field("p99Seconds", &self.p99_seconds)?;
        }
        if self.longest_seconds != 0. {
            struct_ser.serialize_field("longestSeconds", &self.longest_seconds)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for LengthSummary {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "count",
            "p50_seconds",
            "p50Seconds",
            "p90_seconds",
            "p90Seconds",
            "p99_seconds",
            "p99Seconds",
            "longest_seconds",
            "longestSeconds",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Count,
            P50Seconds,
            P90Seconds,
            P99Seconds,
            LongestSeconds,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "count" => Ok(GeneratedField::Count),
                            "p50Seconds" | "p50_seconds" => Ok(GeneratedField::P50Seconds),
                            "p90Seconds" | "p90_seconds" => Ok(GeneratedField::P90Seconds),
                            "p99Seconds" | "p99_seconds" => Ok(GeneratedField::P99Seconds),
                            "longestSeconds" | "longest_seconds" => Ok(GeneratedField::LongestSeconds),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = LengthSummary;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.LengthSummary")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<LengthSummary, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut count__ = None;
                let mut p50_seconds__ = None;
                let mut p90_seconds__ = None;
                let mut p99_seconds__ = None;
                let mut longest_seconds__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Count => {
                            if count__.is_some() {
                                return Err(serde::de::Error::duplicate_field("count"));
                            }
                            count__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::P50Seconds => {
                            if p50_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("p50Seconds"));
                            }
                            p50_seconds__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::P90Seconds => {
                            if p90_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("p90Seconds"));
                            }
                            p90_seconds__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::P99Seconds => {
                            if p99_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("p99Seconds"));
                            }
                            p99_seconds__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::LongestSeconds => {
                            if longest_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("longestSeconds"));
                            }
                            longest_seconds__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(LengthSummary {
                    count: count__.unwrap_or_default(),
                    p50_seconds: p50_seconds__.unwrap_or_default(),
                    p90_seconds: p90_seconds__.unwrap_or_default(),
                    p99_seconds: p99_seconds__.unwrap_or_default(),
                    longest_seconds: longest_seconds__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.LengthSummary", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Lengths {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.first_bucket != 0 {
            len += 1;
        }
        if !self.counts.is_empty() {
            len += 1;
        }
        if self.longest_nanos != 0 {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Lengths", len)?;
        if self.first_bucket != 0 {
            struct_ser.serialize_field("firstBucket", &self.first_bucket)?;
        }
        if !self.counts.is_empty() {
            struct_ser.serialize_field("counts", &self.counts.iter().map(ToString::to_string).collect::<Vec<_>>())?;
        }
        if self.longest_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("longestNanos", ToString::to_string(&self.longest_nanos).as_str())?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Lengths {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "first_bucket",
            "firstBucket",
            "counts",
            "longest_nanos",
            "longestNanos",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            FirstBucket,
            Counts,
            LongestNanos,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "firstBucket" | "first_bucket" => Ok(GeneratedField::FirstBucket),
                            "counts" => Ok(GeneratedField::Counts),
                            "longestNanos" | "longest_nanos" => Ok(GeneratedField::LongestNanos),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Lengths;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Lengths")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Lengths, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut first_bucket__ = None;
                let mut counts__ = None;
                let mut longest_nanos__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::FirstBucket => {
                            if first_bucket__.is_some() {
                                return Err(serde::de::Error::duplicate_field("firstBucket"));
                            }
                            first_bucket__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Counts => {
                            if counts__.is_some() {
                                return Err(serde::de::Error::duplicate_field("counts"));
                            }
                            counts__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::LongestNanos => {
                            if longest_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("longestNanos"));
                            }
                            longest_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Lengths {
                    first_bucket: first_bucket__.unwrap_or_default(),
                    counts: counts__.unwrap_or_default(),
                    longest_nanos: longest_nanos__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Lengths", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for LineStatistics {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.file.is_empty() {
            len += 1;
        }
        if self.line.is_some() {
            len += 1;
        }
        if self.operators != 0 {
            len += 1;
        }
        if self.busy_seconds.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.LineStatistics", len)?;
        if !self.file.is_empty() {
            struct_ser.serialize_field("file", &self.file)?;
        }
        if let Some(v) = self.line.as_ref() {
            struct_ser.serialize_field("line", v)?;
        }
        if self.operators != 0 {
            struct_ser.serialize_field("operators", &self.operators)?;
        }
        if let Some(v) = self.busy_seconds.as_ref() {
            struct_ser.serialize_field("busySeconds", v)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for LineStatistics {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "file",
            "line",
            "operators",
            "busy_seconds",
            "busySeconds",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            File,
            Line,
            Operators,
            BusySeconds,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "file" => Ok(GeneratedField::File),
                            "line" => Ok(GeneratedField::Line),
                            "operators" => Ok(GeneratedField::Operators),
                            "busySeconds" | "busy_seconds" => Ok(GeneratedField::BusySeconds),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = LineStatistics;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.LineStatistics")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<LineStatistics, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut file__ = None;
                let mut line__ = None;
                let mut operators__ = None;
                let mut busy_seconds__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::File => {
                            if file__.is_some() {
                                return Err(serde::de::Error::duplicate_field("file"));
                            }
                            file__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Line => {
                            if line__.is_some() {
                                return Err(serde::de::Error::duplicate_field("line"));
                            }
                            line__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Operators => {
                            if operators__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operators"));
                            }
                            operators__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::BusySeconds => {
                            if busy_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("busySeconds"));
                            }
                            busy_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(LineStatistics {
                    file: file__.unwrap_or_default(),
                    line: line__,
                    operators: operators__.unwrap_or_default(),
                    busy_seconds: busy_seconds__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.LineStatistics", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Link {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.source != 0 {
            len += 1;
        }
        if self.target != 0 {
            len += 1;
        }
        if self.port != 0 {
            len += 1;
        }
        if self.source_port.is_some() {
            len += 1;
        }
        if self.unit != 0 {
            len += 1;
        }
        if self.unbounded {
            len += 1;
        }
        if self.acknowledged {
            len += 1;
        }
        if self.control {
            len += 1;
        }
        if self.wrapped {
            len += 1;
        }
        if self.inferred {
            len += 1;
        }
        if self.undirected {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Link", len)?;
        if self.source != 0 {
            struct_ser.serialize_field("source", &self.source)?;
        }
        if self.target != 0 {
            struct_ser.serialize_field("target", &self.target)?;
        }
        if self.port != 0 {
            struct_ser.serialize_field("port", &self.port)?;
        }
        if let Some(v) = self.source_port.as_ref() {
            struct_ser.serialize_field("sourcePort", v)?;
        }
        if self.unit != 0 {
            let v = Unit::try_from(self.unit)
                .map_err(|_| serde::ser::Error::custom(format!("Invalid variant {}", self.unit)))?;
            struct_ser.serialize_field("unit", &v)?;
        }
        if self.unbounded {
            struct_ser.serialize_field("unbounded", &self.unbounded)?;
        }
        if self.acknowledged {
            struct_ser.serialize_field("acknowledged", &self.acknowledged)?;
        }
        if self.control {
            struct_ser.serialize_field("control", &self.control)?;
        }
        if self.wrapped {
            struct_ser.serialize_field("wrapped", &self.wrapped)?;
        }
        if self.inferred {
            struct_ser.serialize_field("inferred", &self.inferred)?;
        }
        if self.undirected {
            struct_ser.serialize_field("undirected", &self.undirected)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Link {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "source",
            "target",
            "port",
            "source_port",
            "sourcePort",
            "unit",
            "unbounded",
            "acknowledged",
            "control",
            "wrapped",
            "inferred",
            "undirected",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Source,
            Target,
            Port,
            SourcePort,
            Unit,
            Unbounded,
            Acknowledged,
            Control,
            Wrapped,
            Inferred,
            Undirected,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "source" => Ok(GeneratedField::Source),
                            "target" => Ok(GeneratedField::Target),
                            "port" => Ok(GeneratedField::Port),
                            "sourcePort" | "source_port" => Ok(GeneratedField::SourcePort),
                            "unit" => Ok(GeneratedField::Unit),
                            "unbounded" => Ok(GeneratedField::Unbounded),
                            "acknowledged" => Ok(GeneratedField::Acknowledged),
                            "control" => Ok(GeneratedField::Control),
                            "wrapped" => Ok(GeneratedField::Wrapped),
                            "inferred" => Ok(GeneratedField::Inferred),
                            "undirected" => Ok(GeneratedField::Undirected),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Link;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Link")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Link, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut source__ = None;
                let mut target__ = None;
                let mut port__ = None;
                let mut source_port__ = None;
                let mut unit__ = None;
                let mut unbounded__ = None;
                let mut acknowledged__ = None;
                let mut control__ = None;
                let mut wrapped__ = None;
                let mut inferred__ = None;
                let mut undirected__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Source => {
                            if source__.is_some() {
                                return Err(serde::de::Error::duplicate_field("source"));
                            }
                            source__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Target => {
                            if target__.is_some() {
                                return Err(serde::de::Error::duplicate_field("target"));
                            }
                            target__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Port => {
                            if port__.is_some() {
                                return Err(serde::de::Error::duplicate_field("port"));
                            }
                            port__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::SourcePort => {
                            if source_port__.is_some() {
                                return Err(serde::de::Error::duplicate_field("sourcePort"));
                            }
                            source_port__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Unit => {
                            if unit__.is_some() {
                                return Err(serde::de::Error::duplicate_field("unit"));
                            }
                            unit__ = Some(map_.next_value::<Unit>()? as i32);
                        }
                        GeneratedField::Unbounded => {
                            if unbounded__.is_some() {
                                return Err(serde::de::Error::duplicate_field("unbounded"));
                            }
                            unbounded__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Acknowledged => {
                            if acknowledged__.is_some() {
                                return Err(serde::de::Error::duplicate_field("acknowledged"));
                            }
                            acknowledged__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Control => {
                            if control__.is_some() {
                                return Err(serde::de::Error::duplicate_field("control"));
                            }
                            control__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Wrapped => {
                            if wrapped__.is_some() {
                                return Err(serde::de::Error::duplicate_field("wrapped"));
                            }
                            wrapped__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Inferred => {
                            if inferred__.is_some() {
                                return Err(serde::de::Error::duplicate_field("inferred"));
                            }
                            inferred__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Undirected => {
                            if undirected__.is_some() {
                                return Err(serde::de::Error::duplicate_field("undirected"));
                            }
                            undirected__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Link {
                    source: source__.unwrap_or_default(),
                    target: target__.unwrap_or_default(),
                    port: port__.unwrap_or_default(),
                    source_port: source_port__,
                    unit: unit__.unwrap_or_default(),
                    unbounded: unbounded__.unwrap_or_default(),
                    acknowledged: acknowledged__.unwrap_or_default(),
                    control: control__.unwrap_or_default(),
                    wrapped: wrapped__.unwrap_or_default(),
                    inferred: inferred__.unwrap_or_default(),
                    undirected: undirected__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Link", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for LinkFlow {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.source.is_empty() {
            len += 1;
        }
        if !self.target.is_empty() {
            len += 1;
        }
        if self.port != 0 {
            len += 1;
        }
        if self.blocked.is_some() {
            len += 1;
        }
        if self.starved.is_some() {
            len += 1;
        }
        if self.overloaded {
            len += 1;
        }
        if self.utilization.is_some() {
            len += 1;
        }
        if self.peak_utilization.is_some() {
            len += 1;
        }
        if self.channels != 0 {
            len += 1;
        }
        if self.channels_overloaded != 0 {
            len += 1;
        }
        if self.pressure.is_some() {
            len += 1;
        }
        if self.unit != 0 {
            len += 1;
        }
        if self.maximum.is_some() {
            len += 1;
        }
        if self.in_flight.is_some() {
            len += 1;
        }
        if self.queued.is_some() {
            len += 1;
        }
        if self.available.is_some() {
            len += 1;
        }
        if self.stashed.is_some() {
            len += 1;
        }
        if self.discarded.is_some() {
            len += 1;
        }
        if self.messages.is_some() {
            len += 1;
        }
        if self.records.is_some() {
            len += 1;
        }
        if self.bytes.is_some() {
            len += 1;
        }
        if self.messages_per_second.is_some() {
            len += 1;
        }
        if self.records_per_second.is_some() {
            len += 1;
        }
        if self.bytes_per_second.is_some() {
            len += 1;
        }
        if self.backlog_growth_per_second.is_some() {
            len += 1;
        }
        if self.blocked_wait_count.is_some() {
            len += 1;
        }
        if self.longest_blocked_seconds.is_some() {
            len += 1;
        }
        if self.unbounded {
            len += 1;
        }
        if self.receiver_starved.is_some() {
            len += 1;
        }
        if self.both_waited.is_some() {
            len += 1;
        }
        if self.has_delay {
            len += 1;
        }
        if self.backlog_trend_per_second.is_some() {
            len += 1;
        }
        if self.refused.is_some() {
            len += 1;
        }
        if self.dropped.is_some() {
            len += 1;
        }
        if self.refused_per_second.is_some() {
            len += 1;
        }
        if self.dropped_per_second.is_some() {
            len += 1;
        }
        if self.wrapped {
            len += 1;
        }
        if self.inferred {
            len += 1;
        }
        if self.undirected {
            len += 1;
        }
        if self.queue_wait.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.LinkFlow", len)?;
        if !self.source.is_empty() {
            struct_ser.serialize_field("source", &self.source)?;
        }
        if !self.target.is_empty() {
            struct_ser.serialize_field("target", &self.target)?;
        }
        if self.port != 0 {
            struct_ser.serialize_field("port", &self.port)?;
        }
        if let Some(v) = self.blocked.as_ref() {
            struct_ser.serialize_field("blocked", v)?;
        }
        if let Some(v) = self.starved.as_ref() {
            struct_ser.serialize_field("starved", v)?;
        }
        if self.overloaded {
            struct_ser.serialize_field("overloaded", &self.overloaded)?;
        }
        if let Some(v) = self.utilization.as_ref() {
            struct_ser.serialize_field("utilization", v)?;
        }
        if let Some(v) = self.peak_utilization.as_ref() {
            struct_ser.serialize_field("peakUtilization", v)?;
        }
        if self.channels != 0 {
            struct_ser.serialize_field("channels", &self.channels)?;
        }
        if self.channels_overloaded != 0 {
            struct_ser.serialize_field("channelsOverloaded", &self.channels_overloaded)?;
        }
        if let Some(v) = self.pressure.as_ref() {
            struct_ser.serialize_field("pressure", v)?;
        }
        if self.unit != 0 {
            let v = Unit::try_from(self.unit)
                .map_err(|_| serde::ser::Error::custom(format!("Invalid variant {}", self.unit)))?;
            struct_ser.serialize_field("unit", &v)?;
        }
        if let Some(v) = self.maximum.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("maximum", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.in_flight.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("inFlight", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.queued.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("queued", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.available.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("available", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.stashed.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("stashed", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.discarded.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("discarded", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.messages.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("messages", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.records.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("records", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.bytes.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("bytes", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.messages_per_second.as_ref() {
            struct_ser.serialize_field("messagesPerSecond", v)?;
        }
        if let Some(v) = self.records_per_second.as_ref() {
            struct_ser.serialize_field("recordsPerSecond", v)?;
        }
        if let Some(v) = self.bytes_per_second.as_ref() {
            struct_ser.serialize_field("bytesPerSecond", v)?;
        }
        if let Some(v) = self.backlog_growth_per_second.as_ref() {
            struct_ser.serialize_field("backlogGrowthPerSecond", v)?;
        }
        if let Some(v) = self.blocked_wait_count.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("blockedWaitCount", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.longest_blocked_seconds.as_ref() {
            struct_ser.serialize_field("longestBlockedSeconds", v)?;
        }
        if self.unbounded {
            struct_ser.serialize_field("unbounded", &self.unbounded)?;
        }
        if let Some(v) = self.receiver_starved.as_ref() {
            struct_ser.serialize_field("receiverStarved", v)?;
        }
        if let Some(v) = self.both_waited.as_ref() {
            struct_ser.serialize_field("bothWaited", v)?;
        }
        if self.has_delay {
            struct_ser.serialize_field("hasDelay", &self.has_delay)?;
        }
        if let Some(v) = self.backlog_trend_per_second.as_ref() {
            struct_ser.serialize_field("backlogTrendPerSecond", v)?;
        }
        if let Some(v) = self.refused.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("refused", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.dropped.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("dropped", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.refused_per_second.as_ref() {
            struct_ser.serialize_field("refusedPerSecond", v)?;
        }
        if let Some(v) = self.dropped_per_second.as_ref() {
            struct_ser.serialize_field("droppedPerSecond", v)?;
        }
        if self.wrapped {
            struct_ser.serialize_field("wrapped", &self.wrapped)?;
        }
        if self.inferred {
            struct_ser.serialize_field("inferred", &self.inferred)?;
        }
        if self.undirected {
            struct_ser.serialize_field("undirected", &self.undirected)?;
        }
        if let Some(v) = self.queue_wait.as_ref() {
            struct_ser.serialize_field("queueWait", v)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for LinkFlow {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "source",
            "target",
            "port",
            "blocked",
            "starved",
            "overloaded",
            "utilization",
            "peak_utilization",
            "peakUtilization",
            "channels",
            "channels_overloaded",
            "channelsOverloaded",
            "pressure",
            "unit",
            "maximum",
            "in_flight",
            "inFlight",
            "queued",
            "available",
            "stashed",
            "discarded",
            "messages",
            "records",
            "bytes",
            "messages_per_second",
            "messagesPerSecond",
            "records_per_second",
            "recordsPerSecond",
            "bytes_per_second",
            "bytesPerSecond",
            "backlog_growth_per_second",
            "backlogGrowthPerSecond",
            "blocked_wait_count",
            "blockedWaitCount",
            "longest_blocked_seconds",
            "longestBlockedSeconds",
            "unbounded",
            "receiver_starved",
            "receiverStarved",
            "both_waited",
            "bothWaited",
            "has_delay",
            "hasDelay",
            "backlog_trend_per_second",
            "backlogTrendPerSecond",
            "refused",
            "dropped",
            "refused_per_second",
            "refusedPerSecond",
            "dropped_per_second",
            "droppedPerSecond",
            "wrapped",
            "inferred",
            "undirected",
            "queue_wait",
            "queueWait",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Source,
            Target,
            Port,
            Blocked,
            Starved,
            Overloaded,
            Utilization,
            PeakUtilization,
            Channels,
            ChannelsOverloaded,
            Pressure,
            Unit,
            Maximum,
            InFlight,
            Queued,
            Available,
            Stashed,
            Discarded,
            Messages,
            Records,
            Bytes,
            MessagesPerSecond,
            RecordsPerSecond,
            BytesPerSecond,
            BacklogGrowthPerSecond,
            BlockedWaitCount,
            LongestBlockedSeconds,
            Unbounded,
            ReceiverStarved,
            BothWaited,
            HasDelay,
            BacklogTrendPerSecond,
            Refused,
            Dropped,
            RefusedPerSecond,
            DroppedPerSecond,
            Wrapped,
            Inferred,
            Undirected,
            QueueWait,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "source" => Ok(GeneratedField::Source),
                            "target" => Ok(GeneratedField::Target),
                            "port" => Ok(GeneratedField::Port),
                            "blocked" => Ok(GeneratedField::Blocked),
                            "starved" => Ok(GeneratedField::Starved),
                            "overloaded" => Ok(GeneratedField::Overloaded),
                            "utilization" => Ok(GeneratedField::Utilization),
                            "peakUtilization" | "peak_utilization" => Ok(GeneratedField::PeakUtilization),
                            "channels" => Ok(GeneratedField::Channels),
                            "channelsOverloaded" | "channels_overloaded" => Ok(GeneratedField::ChannelsOverloaded),
                            "pressure" => Ok(GeneratedField::Pressure),
                            "unit" => Ok(GeneratedField::Unit),
                            "maximum" => Ok(GeneratedField::Maximum),
                            "inFlight" | "in_flight" => Ok(GeneratedField::InFlight),
                            "queued" => Ok(GeneratedField::Queued),
                            "available" => Ok(GeneratedField::Available),
                            "stashed" => Ok(GeneratedField::Stashed),
                            "discarded" => Ok(GeneratedField::Discarded),
                            "messages" => Ok(GeneratedField::Messages),
                            "records" => Ok(GeneratedField::Records),
                            "bytes" => Ok(GeneratedField::Bytes),
                            "messagesPerSecond" | "messages_per_second" => Ok(GeneratedField::MessagesPerSecond),
                            "recordsPerSecond" | "records_per_second" => Ok(GeneratedField::RecordsPerSecond),
                            "bytesPerSecond" | "bytes_per_second" => Ok(GeneratedField::BytesPerSecond),
                            "backlogGrowthPerSecond" | "backlog_growth_per_second" => Ok(GeneratedField::BacklogGrowthPerSecond),
                            "blockedWaitCount" | "blocked_wait_count" => Ok(GeneratedField::BlockedWaitCount),
                            "longestBlockedSeconds" | "longest_blocked_seconds" => Ok(GeneratedField::LongestBlockedSeconds),
                            "unbounded" => Ok(GeneratedField::Unbounded),
                            "receiverStarved" | "receiver_starved" => Ok(GeneratedField::ReceiverStarved),
                            "bothWaited" | "both_waited" => Ok(GeneratedField::BothWaited),
                            "hasDelay" | "has_delay" => Ok(GeneratedField::HasDelay),
                            "backlogTrendPerSecond" | "backlog_trend_per_second" => Ok(GeneratedField::BacklogTrendPerSecond),
                            "refused" => Ok(GeneratedField::Refused),
                            "dropped" => Ok(GeneratedField::Dropped),
                            "refusedPerSecond" | "refused_per_second" => Ok(GeneratedField::RefusedPerSecond),
                            "droppedPerSecond" | "dropped_per_second" => Ok(GeneratedField::DroppedPerSecond),
                            "wrapped" => Ok(GeneratedField::Wrapped),
                            "inferred" => Ok(GeneratedField::Inferred),
                            "undirected" => Ok(GeneratedField::Undirected),
                            "queueWait" | "queue_wait" => Ok(GeneratedField::QueueWait),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = LinkFlow;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.LinkFlow")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<LinkFlow, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut source__ = None;
                let mut target__ = None;
                let mut port__ = None;
                let mut blocked__ = None;
                let mut starved__ = None;
                let mut overloaded__ = None;
                let mut utilization__ = None;
                let mut peak_utilization__ = None;
                let mut channels__ = None;
                let mut channels_overloaded__ = None;
                let mut pressure__ = None;
                let mut unit__ = None;
                let mut maximum__ = None;
                let mut in_flight__ = None;
                let mut queued__ = None;
                let mut available__ = None;
                let mut stashed__ = None;
                let mut discarded__ = None;
                let mut messages__ = None;
                let mut records__ = None;
                let mut bytes__ = None;
                let mut messages_per_second__ = None;
                let mut records_per_second__ = None;
                let mut bytes_per_second__ = None;
                let mut backlog_growth_per_second__ = None;
                let mut blocked_wait_count__ = None;
                let mut longest_blocked_seconds__ = None;
                let mut unbounded__ = None;
                let mut receiver_starved__ = None;
                let mut both_waited__ = None;
                let mut has_delay__ = None;
                let mut backlog_trend_per_second__ = None;
                let mut refused__ = None;
                let mut dropped__ = None;
                let mut refused_per_second__ = None;
                let mut dropped_per_second__ = None;
                let mut wrapped__ = None;
                let mut inferred__ = None;
                let mut undirected__ = None;
                let mut queue_wait__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Source => {
                            if source__.is_some() {
                                return Err(serde::de::Error::duplicate_field("source"));
                            }
                            source__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Target => {
                            if target__.is_some() {
                                return Err(serde::de::Error::duplicate_field("target"));
                            }
                            target__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Port => {
                            if port__.is_some() {
                                return Err(serde::de::Error::duplicate_field("port"));
                            }
                            port__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Blocked => {
                            if blocked__.is_some() {
                                return Err(serde::de::Error::duplicate_field("blocked"));
                            }
                            blocked__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Starved => {
                            if starved__.is_some() {
                                return Err(serde::de::Error::duplicate_field("starved"));
                            }
                            starved__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Overloaded => {
                            if overloaded__.is_some() {
                                return Err(serde::de::Error::duplicate_field("overloaded"));
                            }
                            overloaded__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Utilization => {
                            if utilization__.is_some() {
                                return Err(serde::de::Error::duplicate_field("utilization"));
                            }
                            utilization__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::PeakUtilization => {
                            if peak_utilization__.is_some() {
                                return Err(serde::de::Error::duplicate_field("peakUtilization"));
                            }
                            peak_utilization__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Channels => {
                            if channels__.is_some() {
                                return Err(serde::de::Error::duplicate_field("channels"));
                            }
                            channels__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::ChannelsOverloaded => {
                            if channels_overloaded__.is_some() {
                                return Err(serde::de::Error::duplicate_field("channelsOverloaded"));
                            }
                            channels_overloaded__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Pressure => {
                            if pressure__.is_some() {
                                return Err(serde::de::Error::duplicate_field("pressure"));
                            }
                            pressure__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Unit => {
                            if unit__.is_some() {
                                return Err(serde::de::Error::duplicate_field("unit"));
                            }
                            unit__ = Some(map_.next_value::<Unit>()? as i32);
                        }
                        GeneratedField::Maximum => {
                            if maximum__.is_some() {
                                return Err(serde::de::Error::duplicate_field("maximum"));
                            }
                            maximum__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::InFlight => {
                            if in_flight__.is_some() {
                                return Err(serde::de::Error::duplicate_field("inFlight"));
                            }
                            in_flight__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Queued => {
                            if queued__.is_some() {
                                return Err(serde::de::Error::duplicate_field("queued"));
                            }
                            queued__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Available => {
                            if available__.is_some() {
                                return Err(serde::de::Error::duplicate_field("available"));
                            }
                            available__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Stashed => {
                            if stashed__.is_some() {
                                return Err(serde::de::Error::duplicate_field("stashed"));
                            }
                            stashed__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Discarded => {
                            if discarded__.is_some() {
                                return Err(serde::de::Error::duplicate_field("discarded"));
                            }
                            discarded__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Messages => {
                            if messages__.is_some() {
                                return Err(serde::de::Error::duplicate_field("messages"));
                            }
                            messages__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Records => {
                            if records__.is_some() {
                                return Err(serde::de::Error::duplicate_field("records"));
                            }
                            records__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Bytes => {
                            if bytes__.is_some() {
                                return Err(serde::de::Error::duplicate_field("bytes"));
                            }
                            bytes__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::MessagesPerSecond => {
                            if messages_per_second__.is_some() {
                                return Err(serde::de::Error::duplicate_field("messagesPerSecond"));
                            }
                            messages_per_second__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::RecordsPerSecond => {
                            if records_per_second__.is_some() {
                                return Err(serde::de::Error::duplicate_field("recordsPerSecond"));
                            }
                            records_per_second__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::BytesPerSecond => {
                            if bytes_per_second__.is_some() {
                                return Err(serde::de::Error::duplicate_field("bytesPerSecond"));
                            }
                            bytes_per_second__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::BacklogGrowthPerSecond => {
                            if backlog_growth_per_second__.is_some() {
                                return Err(serde::de::Error::duplicate_field("backlogGrowthPerSecond"));
                            }
                            backlog_growth_per_second__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::BlockedWaitCount => {
                            if blocked_wait_count__.is_some() {
                                return Err(serde::de::Error::duplicate_field("blockedWaitCount"));
                            }
                            blocked_wait_count__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::LongestBlockedSeconds => {
                            if longest_blocked_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("longestBlockedSeconds"));
                            }
                            longest_blocked_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Unbounded => {
                            if unbounded__.is_some() {
                                return Err(serde::de::Error::duplicate_field("unbounded"));
                            }
                            unbounded__ = Some(map_.next_value()?);
                        }
                        GeneratedField::ReceiverStarved => {
                            if receiver_starved__.is_some() {
                                return Err(serde::de::Error::duplicate_field("receiverStarved"));
                            }
                            receiver_starved__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::BothWaited => {
                            if both_waited__.is_some() {
                                return Err(serde::de::Error::duplicate_field("bothWaited"));
                            }
                            both_waited__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::HasDelay => {
                            if has_delay__.is_some() {
                                return Err(serde::de::Error::duplicate_field("hasDelay"));
                            }
                            has_delay__ = Some(map_.next_value()?);
                        }
                        GeneratedField::BacklogTrendPerSecond => {
                            if backlog_trend_per_second__.is_some() {
                                return Err(serde::de::Error::duplicate_field("backlogTrendPerSecond"));
                            }
                            backlog_trend_per_second__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Refused => {
                            if refused__.is_some() {
                                return Err(serde::de::Error::duplicate_field("refused"));
                            }
                            refused__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Dropped => {
                            if dropped__.is_some() {
                                return Err(serde::de::Error::duplicate_field("dropped"));
                            }
                            dropped__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::RefusedPerSecond => {
                            if refused_per_second__.is_some() {
                                return Err(serde::de::Error::duplicate_field("refusedPerSecond"));
                            }
                            refused_per_second__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::DroppedPerSecond => {
                            if dropped_per_second__.is_some() {
                                return Err(serde::de::Error::duplicate_field("droppedPerSecond"));
                            }
                            dropped_per_second__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Wrapped => {
                            if wrapped__.is_some() {
                                return Err(serde::de::Error::duplicate_field("wrapped"));
                            }
                            wrapped__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Inferred => {
                            if inferred__.is_some() {
                                return Err(serde::de::Error::duplicate_field("inferred"));
                            }
                            inferred__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Undirected => {
                            if undirected__.is_some() {
                                return Err(serde::de::Error::duplicate_field("undirected"));
                            }
                            undirected__ = Some(map_.next_value()?);
                        }
                        GeneratedField::QueueWait => {
                            if queue_wait__.is_some() {
                                return Err(serde::de::Error::duplicate_field("queueWait"));
                            }
                            queue_wait__ = map_.next_value()?;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(LinkFlow {
                    source: source__.unwrap_or_default(),
                    target: target__.unwrap_or_default(),
                    port: port__.unwrap_or_default(),
                    blocked: blocked__,
                    starved: starved__,
                    overloaded: overloaded__.unwrap_or_default(),
                    utilization: utilization__,
                    peak_utilization: peak_utilization__,
                    channels: channels__.unwrap_or_default(),
                    channels_overloaded: channels_overloaded__.unwrap_or_default(),
                    pressure: pressure__,
                    unit: unit__.unwrap_or_default(),
                    maximum: maximum__,
                    in_flight: in_flight__,
                    queued: queued__,
                    available: available__,
                    stashed: stashed__,
                    discarded: discarded__,
                    messages: messages__,
                    records: records__,
                    bytes: bytes__,
                    messages_per_second: messages_per_second__,
                    records_per_second: records_per_second__,
                    bytes_per_second: bytes_per_second__,
                    backlog_growth_per_second: backlog_growth_per_second__,
                    blocked_wait_count: blocked_wait_count__,
                    longest_blocked_seconds: longest_blocked_seconds__,
                    unbounded: unbounded__.unwrap_or_default(),
                    receiver_starved: receiver_starved__,
                    both_waited: both_waited__,
                    has_delay: has_delay__.unwrap_or_default(),
                    backlog_trend_per_second: backlog_trend_per_second__,
                    refused: refused__,
                    dropped: dropped__,
                    refused_per_second: refused_per_second__,
                    dropped_per_second: dropped_per_second__,
                    wrapped: wrapped__.unwrap_or_default(),
                    inferred: inferred__.unwrap_or_default(),
                    undirected: undirected__.unwrap_or_default(),
                    queue_wait: queue_wait__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.LinkFlow", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for LinkRef {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.source.is_empty() {
            len += 1;
        }
        if !self.target.is_empty() {
            len += 1;
        }
        if self.port != 0 {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.LinkRef", len)?;
        if !self.source.is_empty() {
            struct_ser.serialize_field("source", &self.source)?;
        }
        if !self.target.is_empty() {
            struct_ser.serialize_field("target", &self.target)?;
        }
        if self.port != 0 {
            struct_ser.serialize_field("port", &self.port)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for LinkRef {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "source",
            "target",
            "port",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Source,
            Target,
            Port,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "source" => Ok(GeneratedField::Source),
                            "target" => Ok(GeneratedField::Target),
                            "port" => Ok(GeneratedField::Port),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = LinkRef;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.LinkRef")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<LinkRef, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut source__ = None;
                let mut target__ = None;
                let mut port__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Source => {
                            if source__.is_some() {
                                return Err(serde::de::Error::duplicate_field("source"));
                            }
                            source__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Target => {
                            if target__.is_some() {
                                return Err(serde::de::Error::duplicate_field("target"));
                            }
                            target__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Port => {
                            if port__.is_some() {
                                return Err(serde::de::Error::duplicate_field("port"));
                            }
                            port__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(LinkRef {
                    source: source__.unwrap_or_default(),
                    target: target__.unwrap_or_default(),
                    port: port__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.LinkRef", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for ListRunsRequest {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let len = 0;
        let struct_ser = serializer.serialize_struct("flowgauge.v1.ListRunsRequest", len)?;
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for ListRunsRequest {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                            Ok(GeneratedField::__SkipField__)
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = ListRunsRequest;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.ListRunsRequest")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<ListRunsRequest, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                while map_.next_key::<GeneratedField>()?.is_some() {
                    let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                }
                Ok(ListRunsRequest {
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.ListRunsRequest", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for ListedRun {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.id.is_empty() {
            len += 1;
        }
        if !self.name.is_empty() {
            len += 1;
        }
        if self.state != 0 {
            len += 1;
        }
        if self.elapsed_seconds != 0. {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.ListedRun", len)?;
        if !self.id.is_empty() {
            struct_ser.serialize_field("id", &self.id)?;
        }
        if !self.name.is_empty() {
            struct_ser.serialize_field("name", &self.name)?;
        }
        if self.state != 0 {
            let v = State::try_from(self.state)
                .map_err(|_| serde::ser::Error::custom(format!("Invalid variant {}", self.state)))?;
            struct_ser.serialize_field("state", &v)?;
        }
        if self.elapsed_seconds != 0. {
            struct_ser.serialize_field("elapsedSeconds", &self.elapsed_seconds)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for ListedRun {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "id",
            "name",
            "state",
            "elapsed_seconds",
            "elapsedSeconds",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Id,
            Name,
            State,
            ElapsedSeconds,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "id" => Ok(GeneratedField::Id),
                            "name" => Ok(GeneratedField::Name),
                            "state" => Ok(GeneratedField::State),
                            "elapsedSeconds" | "elapsed_seconds" => Ok(GeneratedField::ElapsedSeconds),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = ListedRun;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.ListedRun")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<ListedRun, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut id__ = None;
                let mut name__ = None;
                let mut state__ = None;
                let mut elapsed_seconds__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Id => {
                            if id__.is_some() {
                                return Err(serde::de::Error::duplicate_field("id"));
                            }
                            id__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Name => {
                            if name__.is_some() {
                                return Err(serde::de::Error::duplicate_field("name"));
                            }
                            name__ = Some(map_.next_value()?);
                        }
                        GeneratedField::State => {
                            if state__.is_some() {
                                return Err(serde::de::Error::duplicate_field("state"));
                            }
                            state__ = Some(map_.next_value::<State>()? as i32);
                        }
                        GeneratedField::ElapsedSeconds => {
                            if elapsed_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("elapsedSeconds"));
                            }
                            elapsed_seconds__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(ListedRun {
                    id: id__.unwrap_or_default(),
                    name: name__.unwrap_or_default(),
                    state: state__.unwrap_or_default(),
                    elapsed_seconds: elapsed_seconds__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.ListedRun", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for MachineStatistics {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.name.is_empty() {
            len += 1;
        }
        if self.cpu.is_some() {
            len += 1;
        }
        if !self.operators.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.MachineStatistics", len)?;
        if !self.name.is_empty() {
            struct_ser.serialize_field("name", &self.name)?;
        }
        if let Some(v) = self.cpu.as_ref() {
            struct_ser.serialize_field("cpu", v)?;
        }
        if !self.operators.is_empty() {
            struct_ser.serialize_field("operators", &self.operators)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for MachineStatistics {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "name",
            "cpu",
            "operators",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Name,
            Cpu,
            Operators,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "name" => Ok(GeneratedField::Name),
                            "cpu" => Ok(GeneratedField::Cpu),
                            "operators" => Ok(GeneratedField::Operators),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = MachineStatistics;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.MachineStatistics")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<MachineStatistics, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut name__ = None;
                let mut cpu__ = None;
                let mut operators__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Name => {
                            if name__.is_some() {
                                return Err(serde::de::Error::duplicate_field("name"));
                            }
                            name__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Cpu => {
                            if cpu__.is_some() {
                                return Err(serde::de::Error::duplicate_field("cpu"));
                            }
                            cpu__ = map_.next_value()?;
                        }
                        GeneratedField::Operators => {
                            if operators__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operators"));
                            }
                            operators__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(MachineStatistics {
                    name: name__.unwrap_or_default(),
                    cpu: cpu__,
                    operators: operators__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.MachineStatistics", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for NamedWait {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.name.is_empty() {
            len += 1;
        }
        if self.nanos != 0 {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.NamedWait", len)?;
        if !self.name.is_empty() {
            struct_ser.serialize_field("name", &self.name)?;
        }
        if self.nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("nanos", ToString::to_string(&self.nanos).as_str())?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for NamedWait {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "name",
            "nanos",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Name,
            Nanos,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "name" => Ok(GeneratedField::Name),
                            "nanos" => Ok(GeneratedField::Nanos),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = NamedWait;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.NamedWait")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<NamedWait, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut name__ = None;
                let mut nanos__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Name => {
                            if name__.is_some() {
                                return Err(serde::de::Error::duplicate_field("name"));
                            }
                            name__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Nanos => {
                            if nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("nanos"));
                            }
                            nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(NamedWait {
                    name: name__.unwrap_or_default(),
                    nanos: nanos__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.NamedWait", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for NamedWaitShare {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.name.is_empty() {
            len += 1;
        }
        if self.share != 0. {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.NamedWaitShare", len)?;
        if !self.name.is_empty() {
            struct_ser.serialize_field("name", &self.name)?;
        }
        if self.share != 0. {
            struct_ser.serialize_field("share", &self.share)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for NamedWaitShare {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "name",
            "share",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Name,
            Share,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "name" => Ok(GeneratedField::Name),
                            "share" => Ok(GeneratedField::Share),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = NamedWaitShare;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.NamedWaitShare")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<NamedWaitShare, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut name__ = None;
                let mut share__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Name => {
                            if name__.is_some() {
                                return Err(serde::de::Error::duplicate_field("name"));
                            }
                            name__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Share => {
                            if share__.is_some() {
                                return Err(serde::de::Error::duplicate_field("share"));
                            }
                            share__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(NamedWaitShare {
                    name: name__.unwrap_or_default(),
                    share: share__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.NamedWaitShare", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Omitted {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.operators.is_empty() {
            len += 1;
        }
        if !self.workers.is_empty() {
            len += 1;
        }
        if !self.channels.is_empty() {
            len += 1;
        }
        if !self.timings.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Omitted", len)?;
        if !self.operators.is_empty() {
            struct_ser.serialize_field("operators", &self.operators)?;
        }
        if !self.workers.is_empty() {
            struct_ser.serialize_field("workers", &self.workers)?;
        }
        if !self.channels.is_empty() {
            struct_ser.serialize_field("channels", &self.channels)?;
        }
        if !self.timings.is_empty() {
            struct_ser.serialize_field("timings", &self.timings)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Omitted {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "operators",
            "workers",
            "channels",
            "timings",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Operators,
            Workers,
            Channels,
            Timings,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "operators" => Ok(GeneratedField::Operators),
                            "workers" => Ok(GeneratedField::Workers),
                            "channels" => Ok(GeneratedField::Channels),
                            "timings" => Ok(GeneratedField::Timings),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Omitted;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Omitted")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Omitted, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut operators__ = None;
                let mut workers__ = None;
                let mut channels__ = None;
                let mut timings__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Operators => {
                            if operators__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operators"));
                            }
                            operators__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::Workers => {
                            if workers__.is_some() {
                                return Err(serde::de::Error::duplicate_field("workers"));
                            }
                            workers__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::Channels => {
                            if channels__.is_some() {
                                return Err(serde::de::Error::duplicate_field("channels"));
                            }
                            channels__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::Timings => {
                            if timings__.is_some() {
                                return Err(serde::de::Error::duplicate_field("timings"));
                            }
                            timings__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Omitted {
                    operators: operators__.unwrap_or_default(),
                    workers: workers__.unwrap_or_default(),
                    channels: channels__.unwrap_or_default(),
                    timings: timings__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Omitted", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Operator {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.id.is_empty() {
            len += 1;
        }
        if !self.name.is_empty() {
            len += 1;
        }
        if !self.kind.is_empty() {
            len += 1;
        }
        if self.sequential {
            len += 1;
        }
        if self.scope.is_some() {
            len += 1;
        }
        if self.location.is_some() {
            len += 1;
        }
        if self.filters {
            len += 1;
        }
        if self.scope_self {
            len += 1;
        }
        if self.waits_scale {
            len += 1;
        }
        if !self.key.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Operator", len)?;
        if !self.id.is_empty() {
            struct_ser.serialize_field("id", &self.id)?;
        }
        if !self.name.is_empty() {
            struct_ser.serialize_field("name", &self.name)?;
        }
        if !self.kind.is_empty() {
            struct_ser.serialize_field("kind", &self.kind)?;
        }
        if self.sequential {
            struct_ser.serialize_field("sequential", &self.sequential)?;
        }
        if let Some(v) = self.scope.as_ref() {
            struct_ser.serialize_field("scope", v)?;
        }
        if let Some(v) = self.location.as_ref() {
            struct_ser.serialize_field("location", v)?;
        }
        if self.filters {
            struct_ser.serialize_field("filters", &self.filters)?;
        }
        if self.scope_self {
            struct_ser.serialize_field("scopeSelf", &self.scope_self)?;
        }
        if self.waits_scale {
            struct_ser.serialize_field("waitsScale", &self.waits_scale)?;
        }
        if !self.key.is_empty() {
            struct_ser.serialize_field("key", &self.key)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Operator {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "id",
            "name",
            "kind",
            "sequential",
            "scope",
            "location",
            "filters",
            "scope_self",
            "scopeSelf",
            "waits_scale",
            "waitsScale",
            "key",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Id,
            Name,
            Kind,
            Sequential,
            Scope,
            Location,
            Filters,
            ScopeSelf,
            WaitsScale,
            Key,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "id" => Ok(GeneratedField::Id),
                            "name" => Ok(GeneratedField::Name),
                            "kind" => Ok(GeneratedField::Kind),
                            "sequential" => Ok(GeneratedField::Sequential),
                            "scope" => Ok(GeneratedField::Scope),
                            "location" => Ok(GeneratedField::Location),
                            "filters" => Ok(GeneratedField::Filters),
                            "scopeSelf" | "scope_self" => Ok(GeneratedField::ScopeSelf),
                            "waitsScale" | "waits_scale" => Ok(GeneratedField::WaitsScale),
                            "key" => Ok(GeneratedField::Key),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Operator;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Operator")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Operator, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut id__ = None;
                let mut name__ = None;
                let mut kind__ = None;
                let mut sequential__ = None;
                let mut scope__ = None;
                let mut location__ = None;
                let mut filters__ = None;
                let mut scope_self__ = None;
                let mut waits_scale__ = None;
                let mut key__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Id => {
                            if id__.is_some() {
                                return Err(serde::de::Error::duplicate_field("id"));
                            }
                            id__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Name => {
                            if name__.is_some() {
                                return Err(serde::de::Error::duplicate_field("name"));
                            }
                            name__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Kind => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("kind"));
                            }
                            kind__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Sequential => {
                            if sequential__.is_some() {
                                return Err(serde::de::Error::duplicate_field("sequential"));
                            }
                            sequential__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Scope => {
                            if scope__.is_some() {
                                return Err(serde::de::Error::duplicate_field("scope"));
                            }
                            scope__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Location => {
                            if location__.is_some() {
                                return Err(serde::de::Error::duplicate_field("location"));
                            }
                            location__ = map_.next_value()?;
                        }
                        GeneratedField::Filters => {
                            if filters__.is_some() {
                                return Err(serde::de::Error::duplicate_field("filters"));
                            }
                            filters__ = Some(map_.next_value()?);
                        }
                        GeneratedField::ScopeSelf => {
                            if scope_self__.is_some() {
                                return Err(serde::de::Error::duplicate_field("scopeSelf"));
                            }
                            scope_self__ = Some(map_.next_value()?);
                        }
                        GeneratedField::WaitsScale => {
                            if waits_scale__.is_some() {
                                return Err(serde::de::Error::duplicate_field("waitsScale"));
                            }
                            waits_scale__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Key => {
                            if key__.is_some() {
                                return Err(serde::de::Error::duplicate_field("key"));
                            }
                            key__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Operator {
                    id: id__.unwrap_or_default(),
                    name: name__.unwrap_or_default(),
                    kind: kind__.unwrap_or_default(),
                    sequential: sequential__.unwrap_or_default(),
                    scope: scope__,
                    location: location__,
                    filters: filters__.unwrap_or_default(),
                    scope_self: scope_self__.unwrap_or_default(),
                    waits_scale: waits_scale__.unwrap_or_default(),
                    key: key__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Operator", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for OperatorNode {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.id.is_empty() {
            len += 1;
        }
        if !self.name.is_empty() {
            len += 1;
        }
        if !self.kind.is_empty() {
            len += 1;
        }
        if self.parallelizable {
            len += 1;
        }
        if self.scope.is_some() {
            len += 1;
        }
        if self.location.is_some() {
            len += 1;
        }
        if self.scope_self {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.OperatorNode", len)?;
        if !self.id.is_empty() {
            struct_ser.serialize_field("id", &self.id)?;
        }
        if !self.name.is_empty() {
            struct_ser.serialize_field("name", &self.name)?;
        }
        if !self.kind.is_empty() {
            struct_ser.serialize_field("kind", &self.kind)?;
        }
        if self.parallelizable {
            struct_ser.serialize_field("parallelizable", &self.parallelizable)?;
        }
        if let Some(v) = self.scope.as_ref() {
            struct_ser.serialize_field("scope", v)?;
        }
        if let Some(v) = self.location.as_ref() {
            struct_ser.serialize_field("location", v)?;
        }
        if self.scope_self {
            struct_ser.serialize_field("scopeSelf", &self.scope_self)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for OperatorNode {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "id",
            "name",
            "kind",
            "parallelizable",
            "scope",
            "location",
            "scope_self",
            "scopeSelf",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Id,
            Name,
            Kind,
            Parallelizable,
            Scope,
            Location,
            ScopeSelf,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "id" => Ok(GeneratedField::Id),
                            "name" => Ok(GeneratedField::Name),
                            "kind" => Ok(GeneratedField::Kind),
                            "parallelizable" => Ok(GeneratedField::Parallelizable),
                            "scope" => Ok(GeneratedField::Scope),
                            "location" => Ok(GeneratedField::Location),
                            "scopeSelf" | "scope_self" => Ok(GeneratedField::ScopeSelf),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = OperatorNode;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.OperatorNode")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<OperatorNode, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut id__ = None;
                let mut name__ = None;
                let mut kind__ = None;
                let mut parallelizable__ = None;
                let mut scope__ = None;
                let mut location__ = None;
                let mut scope_self__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Id => {
                            if id__.is_some() {
                                return Err(serde::de::Error::duplicate_field("id"));
                            }
                            id__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Name => {
                            if name__.is_some() {
                                return Err(serde::de::Error::duplicate_field("name"));
                            }
                            name__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Kind => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("kind"));
                            }
                            kind__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Parallelizable => {
                            if parallelizable__.is_some() {
                                return Err(serde::de::Error::duplicate_field("parallelizable"));
                            }
                            parallelizable__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Scope => {
                            if scope__.is_some() {
                                return Err(serde::de::Error::duplicate_field("scope"));
                            }
                            scope__ = map_.next_value()?;
                        }
                        GeneratedField::Location => {
                            if location__.is_some() {
                                return Err(serde::de::Error::duplicate_field("location"));
                            }
                            location__ = map_.next_value()?;
                        }
                        GeneratedField::ScopeSelf => {
                            if scope_self__.is_some() {
                                return Err(serde::de::Error::duplicate_field("scopeSelf"));
                            }
                            scope_self__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(OperatorNode {
                    id: id__.unwrap_or_default(),
                    name: name__.unwrap_or_default(),
                    kind: kind__.unwrap_or_default(),
                    parallelizable: parallelizable__.unwrap_or_default(),
                    scope: scope__,
                    location: location__,
                    scope_self: scope_self__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.OperatorNode", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for OperatorSample {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.state != 0 {
            len += 1;
        }
        if self.failures != 0 {
            len += 1;
        }
        if self.moved_at_nanos != 0 {
            len += 1;
        }
        if self.steps.is_some() {
            len += 1;
        }
        if self.blocked_waits.is_some() {
            len += 1;
        }
        if self.starved_waits.is_some() {
            len += 1;
        }
        if self.helper_nanos != 0 {
            len += 1;
        }
        if !self.gauges.is_empty() {
            len += 1;
        }
        if !self.waited_for.is_empty() {
            len += 1;
        }
        if self.started_by.is_some() {
            len += 1;
        }
        if self.pool.is_some() {
            len += 1;
        }
        if self.thread_times.is_some() {
            len += 1;
        }
        if !self.thread_ids.is_empty() {
            len += 1;
        }
        if !self.named_waits.is_empty() {
            len += 1;
        }
        if self.slots.is_some() {
            len += 1;
        }
        if self.per_item {
            len += 1;
        }
        if !self.advice.is_empty() {
            len += 1;
        }
        if self.outlived_workers {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.OperatorSample", len)?;
        if self.state != 0 {
            let v = State::try_from(self.state)
                .map_err(|_| serde::ser::Error::custom(format!("Invalid variant {}", self.state)))?;
            struct_ser.serialize_field("state", &v)?;
        }
        if self.failures != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("failures", ToString::to_string(&self.failures).as_str())?;
        }
        if self.moved_at_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("movedAtNanos", ToString::to_string(&self.moved_at_nanos).as_str())?;
        }
        if let Some(v) = self.steps.as_ref() {
            struct_ser.serialize_field("steps", v)?;
        }
        if let Some(v) = self.blocked_waits.as_ref() {
            struct_ser.serialize_field("blockedWaits", v)?;
        }
        if let Some(v) = self.starved_waits.as_ref() {
            struct_ser.serialize_field("starvedWaits", v)?;
        }
        if self.helper_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("helperNanos", ToString::to_string(&self.helper_nanos).as_str())?;
        }
        if !self.gauges.is_empty() {
            struct_ser.serialize_field("gauges", &self.gauges)?;
        }
        if !self.waited_for.is_empty() {
            struct_ser.serialize_field("waitedFor", &self.waited_for)?;
        }
        if let Some(v) = self.started_by.as_ref() {
            struct_ser.serialize_field("startedBy", v)?;
        }
        if let Some(v) = self.pool.as_ref() {
            struct_ser.serialize_field("pool", v)?;
        }
        if let Some(v) = self.thread_times.as_ref() {
            struct_ser.serialize_field("threadTimes", v)?;
        }
        if !self.thread_ids.is_empty() {
            struct_ser.serialize_field("threadIds", &self.thread_ids)?;
        }
        if !self.named_waits.is_empty() {
            struct_ser.serialize_field("namedWaits", &self.named_waits)?;
        }
        if let Some(v) = self.slots.as_ref() {
            struct_ser.serialize_field("slots", v)?;
        }
        if self.per_item {
            struct_ser.serialize_field("perItem", &self.per_item)?;
        }
        if !self.advice.is_empty() {
            struct_ser.serialize_field("advice", &self.advice)?;
        }
        if self.outlived_workers {
            struct_ser.serialize_field("outlivedWorkers", &self.outlived_workers)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for OperatorSample {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "state",
            "failures",
            "moved_at_nanos",
            "movedAtNanos",
            "steps",
            "blocked_waits",
            "blockedWaits",
            "starved_waits",
            "starvedWaits",
            "helper_nanos",
            "helperNanos",
            "gauges",
            "waited_for",
            "waitedFor",
            "started_by",
            "startedBy",
            "pool",
            "thread_times",
            "threadTimes",
            "thread_ids",
            "threadIds",
            "named_waits",
            "namedWaits",
            "slots",
            "per_item",
            "perItem",
            "advice",
            "outlived_workers",
            "outlivedWorkers",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            State,
            Failures,
            MovedAtNanos,
            Steps,
            BlockedWaits,
            StarvedWaits,
            HelperNanos,
            Gauges,
            WaitedFor,
            StartedBy,
            Pool,
            ThreadTimes,
            ThreadIds,
            NamedWaits,
            Slots,
            PerItem,
            Advice,
            OutlivedWorkers,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "state" => Ok(GeneratedField::State),
                            "failures" => Ok(GeneratedField::Failures),
                            "movedAtNanos" | "moved_at_nanos" => Ok(GeneratedField::MovedAtNanos),
                            "steps" => Ok(GeneratedField::Steps),
                            "blockedWaits" | "blocked_waits" => Ok(GeneratedField::BlockedWaits),
                            "starvedWaits" | "starved_waits" => Ok(GeneratedField::StarvedWaits),
                            "helperNanos" | "helper_nanos" => Ok(GeneratedField::HelperNanos),
                            "gauges" => Ok(GeneratedField::Gauges),
                            "waitedFor" | "waited_for" => Ok(GeneratedField::WaitedFor),
                            "startedBy" | "started_by" => Ok(GeneratedField::StartedBy),
                            "pool" => Ok(GeneratedField::Pool),
                            "threadTimes" | "thread_times" => Ok(GeneratedField::ThreadTimes),
                            "threadIds" | "thread_ids" => Ok(GeneratedField::ThreadIds),
                            "namedWaits" | "named_waits" => Ok(GeneratedField::NamedWaits),
                            "slots" => Ok(GeneratedField::Slots),
                            "perItem" | "per_item" => Ok(GeneratedField::PerItem),
                            "advice" => Ok(GeneratedField::Advice),
                            "outlivedWorkers" | "outlived_workers" => Ok(GeneratedField::OutlivedWorkers),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = OperatorSample;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.OperatorSample")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<OperatorSample, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut state__ = None;
                let mut failures__ = None;
                let mut moved_at_nanos__ = None;
                let mut steps__ = None;
                let mut blocked_waits__ = None;
                let mut starved_waits__ = None;
                let mut helper_nanos__ = None;
                let mut gauges__ = None;
                let mut waited_for__ = None;
                let mut started_by__ = None;
                let mut pool__ = None;
                let mut thread_times__ = None;
                let mut thread_ids__ = None;
                let mut named_waits__ = None;
                let mut slots__ = None;
                let mut per_item__ = None;
                let mut advice__ = None;
                let mut outlived_workers__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::State => {
                            if state__.is_some() {
                                return Err(serde::de::Error::duplicate_field("state"));
                            }
                            state__ = Some(map_.next_value::<State>()? as i32);
                        }
                        GeneratedField::Failures => {
                            if failures__.is_some() {
                                return Err(serde::de::Error::duplicate_field("failures"));
                            }
                            failures__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::MovedAtNanos => {
                            if moved_at_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("movedAtNanos"));
                            }
                            moved_at_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Steps => {
                            if steps__.is_some() {
                                return Err(serde::de::Error::duplicate_field("steps"));
                            }
                            steps__ = map_.next_value()?;
                        }
                        GeneratedField::BlockedWaits => {
                            if blocked_waits__.is_some() {
                                return Err(serde::de::Error::duplicate_field("blockedWaits"));
                            }
                            blocked_waits__ = map_.next_value()?;
                        }
                        GeneratedField::StarvedWaits => {
                            if starved_waits__.is_some() {
                                return Err(serde::de::Error::duplicate_field("starvedWaits"));
                            }
                            starved_waits__ = map_.next_value()?;
                        }
                        GeneratedField::HelperNanos => {
                            if helper_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("helperNanos"));
                            }
                            helper_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Gauges => {
                            if gauges__.is_some() {
                                return Err(serde::de::Error::duplicate_field("gauges"));
                            }
                            gauges__ = Some(map_.next_value()?);
                        }
                        GeneratedField::WaitedFor => {
                            if waited_for__.is_some() {
                                return Err(serde::de::Error::duplicate_field("waitedFor"));
                            }
                            waited_for__ = Some(map_.next_value()?);
                        }
                        GeneratedField::StartedBy => {
                            if started_by__.is_some() {
                                return Err(serde::de::Error::duplicate_field("startedBy"));
                            }
                            started_by__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Pool => {
                            if pool__.is_some() {
                                return Err(serde::de::Error::duplicate_field("pool"));
                            }
                            pool__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::ThreadTimes => {
                            if thread_times__.is_some() {
                                return Err(serde::de::Error::duplicate_field("threadTimes"));
                            }
                            thread_times__ = map_.next_value()?;
                        }
                        GeneratedField::ThreadIds => {
                            if thread_ids__.is_some() {
                                return Err(serde::de::Error::duplicate_field("threadIds"));
                            }
                            thread_ids__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::NamedWaits => {
                            if named_waits__.is_some() {
                                return Err(serde::de::Error::duplicate_field("namedWaits"));
                            }
                            named_waits__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Slots => {
                            if slots__.is_some() {
                                return Err(serde::de::Error::duplicate_field("slots"));
                            }
                            slots__ = map_.next_value()?;
                        }
                        GeneratedField::PerItem => {
                            if per_item__.is_some() {
                                return Err(serde::de::Error::duplicate_field("perItem"));
                            }
                            per_item__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Advice => {
                            if advice__.is_some() {
                                return Err(serde::de::Error::duplicate_field("advice"));
                            }
                            advice__ = Some(map_.next_value()?);
                        }
                        GeneratedField::OutlivedWorkers => {
                            if outlived_workers__.is_some() {
                                return Err(serde::de::Error::duplicate_field("outlivedWorkers"));
                            }
                            outlived_workers__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(OperatorSample {
                    state: state__.unwrap_or_default(),
                    failures: failures__.unwrap_or_default(),
                    moved_at_nanos: moved_at_nanos__.unwrap_or_default(),
                    steps: steps__,
                    blocked_waits: blocked_waits__,
                    starved_waits: starved_waits__,
                    helper_nanos: helper_nanos__.unwrap_or_default(),
                    gauges: gauges__.unwrap_or_default(),
                    waited_for: waited_for__.unwrap_or_default(),
                    started_by: started_by__,
                    pool: pool__,
                    thread_times: thread_times__,
                    thread_ids: thread_ids__.unwrap_or_default(),
                    named_waits: named_waits__.unwrap_or_default(),
                    slots: slots__,
                    per_item: per_item__.unwrap_or_default(),
                    advice: advice__.unwrap_or_default(),
                    outlived_workers: outlived_workers__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.OperatorSample", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for OperatorStatistics {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.id.is_empty() {
            len += 1;
        }
        if self.state != 0 {
            len += 1;
        }
        if self.workers != 0 {
            len += 1;
        }
        if self.live_workers != 0 {
            len += 1;
        }
        if self.mean_workers.is_some() {
            len += 1;
        }
        if self.records_in.is_some() {
            len += 1;
        }
        if self.records_out.is_some() {
            len += 1;
        }
        if self.bytes_in.is_some() {
            len += 1;
        }
        if self.bytes_out.is_some() {
            len += 1;
        }
        if self.records_in_per_second.is_some() {
            len += 1;
        }
        if self.records_out_per_second.is_some() {
            len += 1;
        }
        if self.busy.is_some() {
            len += 1;
        }
        if self.starved.is_some() {
            len += 1;
        }
        if self.blocked.is_some() {
            len += 1;
        }
        if self.awaiting.is_some() {
            len += 1;
        }
        if self.runnable.is_some() {
            len += 1;
        }
        if self.paused.is_some() {
            len += 1;
        }
        if self.starved_outside.is_some() {
            len += 1;
        }
        if self.busiest_worker.is_some() {
            len += 1;
        }
        if !self.worker_busy.is_empty() {
            len += 1;
        }
        if self.busy_seconds.is_some() {
            len += 1;
        }
        if self.data_seconds.is_some() {
            len += 1;
        }
        if self.control_seconds.is_some() {
            len += 1;
        }
        if self.idle_seconds.is_some() {
            len += 1;
        }
        if self.seconds_per_record.is_some() {
            len += 1;
        }
        if self.cpu_seconds.is_some() {
            len += 1;
        }
        if self.cpu_cores.is_some() {
            len += 1;
        }
        if self.quiet_seconds.is_some() {
            len += 1;
        }
        if !self.inputs.is_empty() {
            len += 1;
        }
        if !self.outputs.is_empty() {
            len += 1;
        }
        if self.steps.is_some() {
            len += 1;
        }
        if self.blocked_waits.is_some() {
            len += 1;
        }
        if self.starved_waits.is_some() {
            len += 1;
        }
        if self.heat.is_some() {
            len += 1;
        }
        if self.failures != 0 {
            len += 1;
        }
        if self.thread_group.is_some() {
            len += 1;
        }
        if self.thread_load.is_some() {
            len += 1;
        }
        if self.load.is_some() {
            len += 1;
        }
        if !self.gauges.is_empty() {
            len += 1;
        }
        if self.silent_seconds.is_some() {
            len += 1;
        }
        if self.waits_scale {
            len += 1;
        }
        if self.short_lived {
            len += 1;
        }
        if self.workers_started_per_second.is_some() {
            len += 1;
        }
        if self.worker_trend_per_second.is_some() {
            len += 1;
        }
        if self.started_by.is_some() {
            len += 1;
        }
        if self.thread_cpu.is_some() {
            len += 1;
        }
        if self.thread_input_wait.is_some() {
            len += 1;
        }
        if !self.thread_ids.is_empty() {
            len += 1;
        }
        if self.pool.is_some() {
            len += 1;
        }
        if self.pool_threads.is_some() {
            len += 1;
        }
        if self.long_step_share.is_some() {
            len += 1;
        }
        if !self.waits_for.is_empty() {
            len += 1;
        }
        if self.parked.is_some() {
            len += 1;
        }
        if self.busy_parts.is_some() {
            len += 1;
        }
        if self.load_with_awaiting.is_some() {
            len += 1;
        }
        if self.typical_pause_seconds.is_some() {
            len += 1;
        }
        if !self.named_waits.is_empty() {
            len += 1;
        }
        if self.slots.is_some() {
            len += 1;
        }
        if self.per_item {
            len += 1;
        }
        if self.helpers != 0 {
            len += 1;
        }
        if self.helped.is_some() {
            len += 1;
        }
        if self.record_time.is_some() {
            len += 1;
        }
        if self.timer_batches.is_some() {
            len += 1;
        }
        if self.stands_for != 0 {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.OperatorStatistics", len)?;
        if !self.id.is_empty() {
            struct_ser.serialize_field("id", &self.id)?;
        }
        if self.state != 0 {
            let v = State::try_from(self.state)
                .map_err(|_| serde::ser::Error::custom(format!("Invalid variant {}", self.state)))?;
            struct_ser.serialize_field("state", &v)?;
        }
        if self.workers != 0 {
            struct_ser.serialize_field("workers", &self.workers)?;
        }
        if self.live_workers != 0 {
            struct_ser.serialize_field("liveWorkers", &self.live_workers)?;
        }
        if let Some(v) = self.mean_workers.as_ref() {
            struct_ser.serialize_field("meanWorkers", v)?;
        }
        if let Some(v) = self.records_in.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("recordsIn", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.records_out.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("recordsOut", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.bytes_in.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("bytesIn", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.bytes_out.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("bytesOut", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.records_in_per_second.as_ref() {
            struct_ser.serialize_field("recordsInPerSecond", v)?;
        }
        if let Some(v) = self.records_out_per_second.as_ref() {
            struct_ser.serialize_field("recordsOutPerSecond", v)?;
        }
        if let Some(v) = self.busy.as_ref() {
            struct_ser.serialize_field("busy", v)?;
        }
        if let Some(v) = self.starved.as_ref() {
            struct_ser.serialize_field("starved", v)?;
        }
        if let Some(v) = self.blocked.as_ref() {
            struct_ser.serialize_field("blocked", v)?;
        }
        if let Some(v) = self.awaiting.as_ref() {
            struct_ser.serialize_field("awaiting", v)?;
        }
        if let Some(v) = self.runnable.as_ref() {
            struct_ser.serialize_field("runnable", v)?;
        }
        if let Some(v) = self.paused.as_ref() {
            struct_ser.serialize_field("paused", v)?;
        }
        if let Some(v) = self.starved_outside.as_ref() {
            struct_ser.serialize_field("starvedOutside", v)?;
        }
        if let Some(v) = self.busiest_worker.as_ref() {
            struct_ser.serialize_field("busiestWorker", v)?;
        }
        if !self.worker_busy.is_empty() {
            struct_ser.serialize_field("workerBusy", &self.worker_busy)?;
        }
        if let Some(v) = self.busy_seconds.as_ref() {
            struct_ser.serialize_field("busySeconds", v)?;
        }
        if let Some(v) = self.data_seconds.as_ref() {
            struct_ser.serialize_field("dataSeconds", v)?;
        }
        if let Some(v) = self.control_seconds.as_ref() {
            struct_ser.serialize_field("controlSeconds", v)?;
        }
        if let Some(v) = self.idle_seconds.as_ref() {
            struct_ser.serialize_field("idleSeconds", v)?;
        }
        if let Some(v) = self.seconds_per_record.as_ref() {
            struct_ser.serialize_field("secondsPerRecord", v)?;
        }
        if let Some(v) = self.cpu_seconds.as_ref() {
            struct_ser.serialize_field("cpuSeconds", v)?;
        }
        if let Some(v) = self.cpu_cores.as_ref() {
            struct_ser.serialize_field("cpuCores", v)?;
        }
        if let Some(v) = self.quiet_seconds.as_ref() {
            struct_ser.serialize_field("quietSeconds", v)?;
        }
        if !self.inputs.is_empty() {
            struct_ser.serialize_field("inputs", &self.inputs)?;
        }
        if !self.outputs.is_empty() {
            struct_ser.serialize_field("outputs", &self.outputs)?;
        }
        if let Some(v) = self.steps.as_ref() {
            struct_ser.serialize_field("steps", v)?;
        }
        if let Some(v) = self.blocked_waits.as_ref() {
            struct_ser.serialize_field("blockedWaits", v)?;
        }
        if let Some(v) = self.starved_waits.as_ref() {
            struct_ser.serialize_field("starvedWaits", v)?;
        }
        if let Some(v) = self.heat.as_ref() {
            struct_ser.serialize_field("heat", v)?;
        }
        if self.failures != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("failures", ToString::to_string(&self.failures).as_str())?;
        }
        if let Some(v) = self.thread_group.as_ref() {
            struct_ser.serialize_field("threadGroup", v)?;
        }
        if let Some(v) = self.thread_load.as_ref() {
            struct_ser.serialize_field("threadLoad", v)?;
        }
        if let Some(v) = self.load.as_ref() {
            struct_ser.serialize_field("load", v)?;
        }
        if !self.gauges.is_empty() {
            struct_ser.serialize_field("gauges", &self.gauges)?;
        }
        if let Some(v) = self.silent_seconds.as_ref() {
            struct_ser.serialize_field("silentSeconds", v)?;
        }
        if self.waits_scale {
            struct_ser.serialize_field("waitsScale", &self.waits_scale)?;
        }
        if self.short_lived {
            struct_ser.serialize_field("shortLived", &self.short_lived)?;
        }
        if let Some(v) = self.workers_started_per_second.as_ref() {
            struct_ser.serialize_field("workersStartedPerSecond", v)?;
        }
        if let Some(v) = self.worker_trend_per_second.as_ref() {
            struct_ser.serialize_field("workerTrendPerSecond", v)?;
        }
        if let Some(v) = self.started_by.as_ref() {
            struct_ser.serialize_field("startedBy", v)?;
        }
        if let Some(v) = self.thread_cpu.as_ref() {
            struct_ser.serialize_field("threadCpu", v)?;
        }
        if let Some(v) = self.thread_input_wait.as_ref() {
            struct_ser.serialize_field("threadInputWait", v)?;
        }
        if !self.thread_ids.is_empty() {
            struct_ser.serialize_field("threadIds", &self.thread_ids)?;
        }
        if let Some(v) = self.pool.as_ref() {
            struct_ser.serialize_field("pool", v)?;
        }
        if let Some(v) = self.pool_threads.as_ref() {
            struct_ser.serialize_field("poolThreads", v)?;
        }
        if let Some(v) = self.long_step_share.as_ref() {
            struct_ser.serialize_field("longStepShare", v)?;
        }
        if !self.waits_for.is_empty() {
            struct_ser.serialize_field("waitsFor", &self.waits_for)?;
        }
        if let Some(v) = self.parked.as_ref() {
            struct_ser.serialize_field("parked", v)?;
        }
        if let Some(v) = self.busy_parts.as_ref() {
            struct_ser.serialize_field("busyParts", v)?;
        }
        if let Some(v) = self.load_with_awaiting.as_ref() {
            struct_ser.serialize_field("loadWithAwaiting", v)?;
        }
        if let Some(v) = self.typical_pause_seconds.as_ref() {
            struct_ser.serialize_field("typicalPauseSeconds", v)?;
        }
        if !self.named_waits.is_empty() {
            struct_ser.serialize_field("namedWaits", &self.named_waits)?;
        }
        if let Some(v) = self.slots.as_ref() {
            struct_ser.serialize_field("slots", v)?;
        }
        if self.per_item {
            struct_ser.serialize_field("perItem", &self.per_item)?;
        }
        if self.helpers != 0 {
            struct_ser.serialize_field("helpers", &self.helpers)?;
        }
        if let Some(v) = self.helped.as_ref() {
            struct_ser.serialize_field("helped", v)?;
        }
        if let Some(v) = self.record_time.as_ref() {
            struct_ser.serialize_field("recordTime", v)?;
        }
        if let Some(v) = self.timer_batches.as_ref() {
            struct_ser.serialize_field("timerBatches", v)?;
        }
        if self.stands_for != 0 {
            struct_ser.serialize_field("standsFor", &self.stands_for)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for OperatorStatistics {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "id",
            "state",
            "workers",
            "live_workers",
            "liveWorkers",
            "mean_workers",
            "meanWorkers",
            "records_in",
            "recordsIn",
            "records_out",
            "recordsOut",
            "bytes_in",
            "bytesIn",
            "bytes_out",
            "bytesOut",
            "records_in_per_second",
            "recordsInPerSecond",
            "records_out_per_second",
            "recordsOutPerSecond",
            "busy",
            "starved",
            "blocked",
            "awaiting",
            "runnable",
            "paused",
            "starved_outside",
            "starvedOutside",
            "busiest_worker",
            "busiestWorker",
            "worker_busy",
            "workerBusy",
            "busy_seconds",
            "busySeconds",
            "data_seconds",
            "dataSeconds",
            "control_seconds",
            "controlSeconds",
            "idle_seconds",
            "idleSeconds",
            "seconds_per_record",
            "secondsPerRecord",
            "cpu_seconds",
            "cpuSeconds",
            "cpu_cores",
            "cpuCores",
            "quiet_seconds",
            "quietSeconds",
            "inputs",
            "outputs",
            "steps",
            "blocked_waits",
            "blockedWaits",
            "starved_waits",
            "starvedWaits",
            "heat",
            "failures",
            "thread_group",
            "threadGroup",
            "thread_load",
            "threadLoad",
            "load",
            "gauges",
            "silent_seconds",
            "silentSeconds",
            "waits_scale",
            "waitsScale",
            "short_lived",
            "shortLived",
            "workers_started_per_second",
            "workersStartedPerSecond",
            "worker_trend_per_second",
            "workerTrendPerSecond",
            "started_by",
            "startedBy",
            "thread_cpu",
            "threadCpu",
            "thread_input_wait",
            "threadInputWait",
            "thread_ids",
            "threadIds",
            "pool",
            "pool_threads",
            "poolThreads",
            "long_step_share",
            "longStepShare",
            "waits_for",
            "waitsFor",
            "parked",
            "busy_parts",
            "busyParts",
            "load_with_awaiting",
            "loadWithAwaiting",
            "typical_pause_seconds",
            "typicalPauseSeconds",
            "named_waits",
            "namedWaits",
            "slots",
            "per_item",
            "perItem",
            "helpers",
            "helped",
            "record_time",
            "recordTime",
            "timer_batches",
            "timerBatches",
            "stands_for",
            "standsFor",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Id,
            State,
            Workers,
            LiveWorkers,
            MeanWorkers,
            RecordsIn,
            RecordsOut,
            BytesIn,
            BytesOut,
            RecordsInPerSecond,
            RecordsOutPerSecond,
            Busy,
            Starved,
            Blocked,
            Awaiting,
            Runnable,
            Paused,
            StarvedOutside,
            BusiestWorker,
            WorkerBusy,
            BusySeconds,
            DataSeconds,
            ControlSeconds,
            IdleSeconds,
            SecondsPerRecord,
            CpuSeconds,
            CpuCores,
            QuietSeconds,
            Inputs,
            Outputs,
            Steps,
            BlockedWaits,
            StarvedWaits,
            Heat,
            Failures,
            ThreadGroup,
            ThreadLoad,
            Load,
            Gauges,
            SilentSeconds,
            WaitsScale,
            ShortLived,
            WorkersStartedPerSecond,
            WorkerTrendPerSecond,
            StartedBy,
            ThreadCpu,
            ThreadInputWait,
            ThreadIds,
            Pool,
            PoolThreads,
            LongStepShare,
            WaitsFor,
            Parked,
            BusyParts,
            LoadWithAwaiting,
            TypicalPauseSeconds,
            NamedWaits,
            Slots,
            PerItem,
            Helpers,
            Helped,
            RecordTime,
            TimerBatches,
            StandsFor,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "id" => Ok(GeneratedField::Id),
                            "state" => Ok(GeneratedField::State),
                            "workers" => Ok(GeneratedField::Workers),
                            "liveWorkers" | "live_workers" => Ok(GeneratedField::LiveWorkers),
                            "meanWorkers" | "mean_workers" => Ok(GeneratedField::MeanWorkers),
                            "recordsIn" | "records_in" => Ok(GeneratedField::RecordsIn),
                            "recordsOut" | "records_out" => Ok(GeneratedField::RecordsOut),
                            "bytesIn" | "bytes_in" => Ok(GeneratedField::BytesIn),
                            "bytesOut" | "bytes_out" => Ok(GeneratedField::BytesOut),
                            "recordsInPerSecond" | "records_in_per_second" => Ok(GeneratedField::RecordsInPerSecond),
                            "recordsOutPerSecond" | "records_out_per_second" => Ok(GeneratedField::RecordsOutPerSecond),
                            "busy" => Ok(GeneratedField::Busy),
                            "starved" => Ok(GeneratedField::Starved),
                            "blocked" => Ok(GeneratedField::Blocked),
                            "awaiting" => Ok(GeneratedField::Awaiting),
                            "runnable" => Ok(GeneratedField::Runnable),
                            "paused" => Ok(GeneratedField::Paused),
                            "starvedOutside" | "starved_outside" => Ok(GeneratedField::StarvedOutside),
                            "busiestWorker" | "busiest_worker" => Ok(GeneratedField::BusiestWorker),
                            "workerBusy" | "worker_busy" => Ok(GeneratedField::WorkerBusy),
                            "busySeconds" | "busy_seconds" => Ok(GeneratedField::BusySeconds),
                            "dataSeconds" | "data_seconds" => Ok(GeneratedField::DataSeconds),
                            "controlSeconds" | "control_seconds" => Ok(GeneratedField::ControlSeconds),
                            "idleSeconds" | "idle_seconds" => Ok(GeneratedField::IdleSeconds),
                            "secondsPerRecord" | "seconds_per_record" => Ok(GeneratedField::SecondsPerRecord),
                            "cpuSeconds" | "cpu_seconds" => Ok(GeneratedField::CpuSeconds),
                            "cpuCores" | "cpu_cores" => Ok(GeneratedField::CpuCores),
                            "quietSeconds" | "quiet_seconds" => Ok(GeneratedField::QuietSeconds),
                            "inputs" => Ok(GeneratedField::Inputs),
                            "outputs" => Ok(GeneratedField::Outputs),
                            "steps" => Ok(GeneratedField::Steps),
                            "blockedWaits" | "blocked_waits" => Ok(GeneratedField::BlockedWaits),
                            "starvedWaits" | "starved_waits" => Ok(GeneratedField::StarvedWaits),
                            "heat" => Ok(GeneratedField::Heat),
                            "failures" => Ok(GeneratedField::Failures),
                            "threadGroup" | "thread_group" => Ok(GeneratedField::ThreadGroup),
                            "threadLoad" | "thread_load" => Ok(GeneratedField::ThreadLoad),
                            "load" => Ok(GeneratedField::Load),
                            "gauges" => Ok(GeneratedField::Gauges),
                            "silentSeconds" | "silent_seconds" => Ok(GeneratedField::SilentSeconds),
                            "waitsScale" | "waits_scale" => Ok(GeneratedField::WaitsScale),
                            "shortLived" | "short_lived" => Ok(GeneratedField::ShortLived),
                            "workersStartedPerSecond" | "workers_started_per_second" => Ok(GeneratedField::WorkersStartedPerSecond),
                            "workerTrendPerSecond" | "worker_trend_per_second" => Ok(GeneratedField::WorkerTrendPerSecond),
                            "startedBy" | "started_by" => Ok(GeneratedField::StartedBy),
                            "threadCpu" | "thread_cpu" => Ok(GeneratedField::ThreadCpu),
                            "threadInputWait" | "thread_input_wait" => Ok(GeneratedField::ThreadInputWait),
                            "threadIds" | "thread_ids" => Ok(GeneratedField::ThreadIds),
                            "pool" => Ok(GeneratedField::Pool),
                            "poolThreads" | "pool_threads" => Ok(GeneratedField::PoolThreads),
                            "longStepShare" | "long_step_share" => Ok(GeneratedField::LongStepShare),
                            "waitsFor" | "waits_for" => Ok(GeneratedField::WaitsFor),
                            "parked" => Ok(GeneratedField::Parked),
                            "busyParts" | "busy_parts" => Ok(GeneratedField::BusyParts),
                            "loadWithAwaiting" | "load_with_awaiting" => Ok(GeneratedField::LoadWithAwaiting),
                            "typicalPauseSeconds" | "typical_pause_seconds" => Ok(GeneratedField::TypicalPauseSeconds),
                            "namedWaits" | "named_waits" => Ok(GeneratedField::NamedWaits),
                            "slots" => Ok(GeneratedField::Slots),
                            "perItem" | "per_item" => Ok(GeneratedField::PerItem),
                            "helpers" => Ok(GeneratedField::Helpers),
                            "helped" => Ok(GeneratedField::Helped),
                            "recordTime" | "record_time" => Ok(GeneratedField::RecordTime),
                            "timerBatches" | "timer_batches" => Ok(GeneratedField::TimerBatches),
                            "standsFor" | "stands_for" => Ok(GeneratedField::StandsFor),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = OperatorStatistics;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.OperatorStatistics")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<OperatorStatistics, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut id__ = None;
                let mut state__ = None;
                let mut workers__ = None;
                let mut live_workers__ = None;
                let mut mean_workers__ = None;
                let mut records_in__ = None;
                let mut records_out__ = None;
                let mut bytes_in__ = None;
                let mut bytes_out__ = None;
                let mut records_in_per_second__ = None;
                let mut records_out_per_second__ = None;
                let mut busy__ = None;
                let mut starved__ = None;
                let mut blocked__ = None;
                let mut awaiting__ = None;
                let mut runnable__ = None;
                let mut paused__ = None;
                let mut starved_outside__ = None;
                let mut busiest_worker__ = None;
                let mut worker_busy__ = None;
                let mut busy_seconds__ = None;
                let mut data_seconds__ = None;
                let mut control_seconds__ = None;
                let mut idle_seconds__ = None;
                let mut seconds_per_record__ = None;
                let mut cpu_seconds__ = None;
                let mut cpu_cores__ = None;
                let mut quiet_seconds__ = None;
                let mut inputs__ = None;
                let mut outputs__ = None;
                let mut steps__ = None;
                let mut blocked_waits__ = None;
                let mut starved_waits__ = None;
                let mut heat__ = None;
                let mut failures__ = None;
                let mut thread_group__ = None;
                let mut thread_load__ = None;
                let mut load__ = None;
                let mut gauges__ = None;
                let mut silent_seconds__ = None;
                let mut waits_scale__ = None;
                let mut short_lived__ = None;
                let mut workers_started_per_second__ = None;
                let mut worker_trend_per_second__ = None;
                let mut started_by__ = None;
                let mut thread_cpu__ = None;
                let mut thread_input_wait__ = None;
                let mut thread_ids__ = None;
                let mut pool__ = None;
                let mut pool_threads__ = None;
                let mut long_step_share__ = None;
                let mut waits_for__ = None;
                let mut parked__ = None;
                let mut busy_parts__ = None;
                let mut load_with_awaiting__ = None;
                let mut typical_pause_seconds__ = None;
                let mut named_waits__ = None;
                let mut slots__ = None;
                let mut per_item__ = None;
                let mut helpers__ = None;
                let mut helped__ = None;
                let mut record_time__ = None;
                let mut timer_batches__ = None;
                let mut stands_for__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Id => {
                            if id__.is_some() {
                                return Err(serde::de::Error::duplicate_field("id"));
                            }
                            id__ = Some(map_.next_value()?);
                        }
                        GeneratedField::State => {
                            if state__.is_some() {
                                return Err(serde::de::Error::duplicate_field("state"));
                            }
                            state__ = Some(map_.next_value::<State>()? as i32);
                        }
                        GeneratedField::Workers => {
                            if workers__.is_some() {
                                return Err(serde::de::Error::duplicate_field("workers"));
                            }
                            workers__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::LiveWorkers => {
                            if live_workers__.is_some() {
                                return Err(serde::de::Error::duplicate_field("liveWorkers"));
                            }
                            live_workers__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::MeanWorkers => {
                            if mean_workers__.is_some() {
                                return Err(serde::de::Error::duplicate_field("meanWorkers"));
                            }
                            mean_workers__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::RecordsIn => {
                            if records_in__.is_some() {
                                return Err(serde::de::Error::duplicate_field("recordsIn"));
                            }
                            records_in__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::RecordsOut => {
                            if records_out__.is_some() {
                                return Err(serde::de::Error::duplicate_field("recordsOut"));
                            }
                            records_out__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::BytesIn => {
                            if bytes_in__.is_some() {
                                return Err(serde::de::Error::duplicate_field("bytesIn"));
                            }
                            bytes_in__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::BytesOut => {
                            if bytes_out__.is_some() {
                                return Err(serde::de::Error::duplicate_field("bytesOut"));
                            }
                            bytes_out__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::RecordsInPerSecond => {
                            if records_in_per_second__.is_some() {
                                return Err(serde::de::Error::duplicate_field("recordsInPerSecond"));
                            }
                            records_in_per_second__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::RecordsOutPerSecond => {
                            if records_out_per_second__.is_some() {
                                return Err(serde::de::Error::duplicate_field("recordsOutPerSecond"));
                            }
                            records_out_per_second__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Busy => {
                            if busy__.is_some() {
                                return Err(serde::de::Error::duplicate_field("busy"));
                            }
                            busy__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Starved => {
                            if starved__.is_some() {
                                return Err(serde::de::Error::duplicate_field("starved"));
                            }
                            starved__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Blocked => {
                            if blocked__.is_some() {
                                return Err(serde::de::Error::duplicate_field("blocked"));
                            }
                            blocked__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Awaiting => {
                            if awaiting__.is_some() {
                                return Err(serde::de::Error::duplicate_field("awaiting"));
                            }
                            awaiting__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Runnable => {
                            if runnable__.is_some() {
                                return Err(serde::de::Error::duplicate_field("runnable"));
                            }
                            runnable__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Paused => {
                            if paused__.is_some() {
                                return Err(serde::de::Error::duplicate_field("paused"));
                            }
                            paused__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::StarvedOutside => {
                            if starved_outside__.is_some() {
                                return Err(serde::de::Error::duplicate_field("starvedOutside"));
                            }
                            starved_outside__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::BusiestWorker => {
                            if busiest_worker__.is_some() {
                                return Err(serde::de::Error::duplicate_field("busiestWorker"));
                            }
                            busiest_worker__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::WorkerBusy => {
                            if worker_busy__.is_some() {
                                return Err(serde::de::Error::duplicate_field("workerBusy"));
                            }
                            worker_busy__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::BusySeconds => {
                            if busy_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("busySeconds"));
                            }
                            busy_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::DataSeconds => {
                            if data_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("dataSeconds"));
                            }
                            data_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::ControlSeconds => {
                            if control_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("controlSeconds"));
                            }
                            control_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::IdleSeconds => {
                            if idle_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("idleSeconds"));
                            }
                            idle_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::SecondsPerRecord => {
                            if seconds_per_record__.is_some() {
                                return Err(serde::de::Error::duplicate_field("secondsPerRecord"));
                            }
                            seconds_per_record__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::CpuSeconds => {
                            if cpu_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("cpuSeconds"));
                            }
                            cpu_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::CpuCores => {
                            if cpu_cores__.is_some() {
                                return Err(serde::de::Error::duplicate_field("cpuCores"));
                            }
                            cpu_cores__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::QuietSeconds => {
                            if quiet_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("quietSeconds"));
                            }
                            quiet_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Inputs => {
                            if inputs__.is_some() {
                                return Err(serde::de::Error::duplicate_field("inputs"));
                            }
                            inputs__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Outputs => {
                            if outputs__.is_some() {
                                return Err(serde::de::Error::duplicate_field("outputs"));
                            }
                            outputs__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Steps => {
                            if steps__.is_some() {
                                return Err(serde::de::Error::duplicate_field("steps"));
                            }
                            steps__ = map_.next_value()?;
                        }
                        GeneratedField::BlockedWaits => {
                            if blocked_waits__.is_some() {
                                return Err(serde::de::Error::duplicate_field("blockedWaits"));
                            }
                            blocked_waits__ = map_.next_value()?;
                        }
                        GeneratedField::StarvedWaits => {
                            if starved_waits__.is_some() {
                                return Err(serde::de::Error::duplicate_field("starvedWaits"));
                            }
                            starved_waits__ = map_.next_value()?;
                        }
                        GeneratedField::Heat => {
                            if heat__.is_some() {
                                return Err(serde::de::Error::duplicate_field("heat"));
                            }
                            heat__ = map_.next_value()?;
                        }
                        GeneratedField::Failures => {
                            if failures__.is_some() {
                                return Err(serde::de::Error::duplicate_field("failures"));
                            }
                            failures__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::ThreadGroup => {
                            if thread_group__.is_some() {
                                return Err(serde::de::Error::duplicate_field("threadGroup"));
                            }
                            thread_group__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::ThreadLoad => {
                            if thread_load__.is_some() {
                                return Err(serde::de::Error::duplicate_field("threadLoad"));
                            }
                            thread_load__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Load => {
                            if load__.is_some() {
                                return Err(serde::de::Error::duplicate_field("load"));
                            }
                            load__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Gauges => {
                            if gauges__.is_some() {
                                return Err(serde::de::Error::duplicate_field("gauges"));
                            }
                            gauges__ = Some(map_.next_value()?);
                        }
                        GeneratedField::SilentSeconds => {
                            if silent_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("silentSeconds"));
                            }
                            silent_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::WaitsScale => {
                            if waits_scale__.is_some() {
                                return Err(serde::de::Error::duplicate_field("waitsScale"));
                            }
                            waits_scale__ = Some(map_.next_value()?);
                        }
                        GeneratedField::ShortLived => {
                            if short_lived__.is_some() {
                                return Err(serde::de::Error::duplicate_field("shortLived"));
                            }
                            short_lived__ = Some(map_.next_value()?);
                        }
                        GeneratedField::WorkersStartedPerSecond => {
                            if workers_started_per_second__.is_some() {
                                return Err(serde::de::Error::duplicate_field("workersStartedPerSecond"));
                            }
                            workers_started_per_second__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::WorkerTrendPerSecond => {
                            if worker_trend_per_second__.is_some() {
                                return Err(serde::de::Error::duplicate_field("workerTrendPerSecond"));
                            }
                            worker_trend_per_second__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::StartedBy => {
                            if started_by__.is_some() {
                                return Err(serde::de::Error::duplicate_field("startedBy"));
                            }
                            started_by__ = map_.next_value()?;
                        }
                        GeneratedField::ThreadCpu => {
                            if thread_cpu__.is_some() {
                                return Err(serde::de::Error::duplicate_field("threadCpu"));
                            }
                            thread_cpu__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::ThreadInputWait => {
                            if thread_input_wait__.is_some() {
                                return Err(serde::de::Error::duplicate_field("threadInputWait"));
                            }
                            thread_input_wait__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::ThreadIds => {
                            if thread_ids__.is_some() {
                                return Err(serde::de::Error::duplicate_field("threadIds"));
                            }
                            thread_ids__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::Pool => {
                            if pool__.is_some() {
                                return Err(serde::de::Error::duplicate_field("pool"));
                            }
                            pool__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::PoolThreads => {
                            if pool_threads__.is_some() {
                                return Err(serde::de::Error::duplicate_field("poolThreads"));
                            }
                            pool_threads__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::LongStepShare => {
                            if long_step_share__.is_some() {
                                return Err(serde::de::Error::duplicate_field("longStepShare"));
                            }
                            long_step_share__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::WaitsFor => {
                            if waits_for__.is_some() {
                                return Err(serde::de::Error::duplicate_field("waitsFor"));
                            }
                            waits_for__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Parked => {
                            if parked__.is_some() {
                                return Err(serde::de::Error::duplicate_field("parked"));
                            }
                            parked__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::BusyParts => {
                            if busy_parts__.is_some() {
                                return Err(serde::de::Error::duplicate_field("busyParts"));
                            }
                            busy_parts__ = map_.next_value()?;
                        }
                        GeneratedField::LoadWithAwaiting => {
                            if load_with_awaiting__.is_some() {
                                return Err(serde::de::Error::duplicate_field("loadWithAwaiting"));
                            }
                            load_with_awaiting__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::TypicalPauseSeconds => {
                            if typical_pause_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("typicalPauseSeconds"));
                            }
                            typical_pause_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::NamedWaits => {
                            if named_waits__.is_some() {
                                return Err(serde::de::Error::duplicate_field("namedWaits"));
                            }
                            named_waits__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Slots => {
                            if slots__.is_some() {
                                return Err(serde::de::Error::duplicate_field("slots"));
                            }
                            slots__ = map_.next_value()?;
                        }
                        GeneratedField::PerItem => {
                            if per_item__.is_some() {
                                return Err(serde::de::Error::duplicate_field("perItem"));
                            }
                            per_item__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Helpers => {
                            if helpers__.is_some() {
                                return Err(serde::de::Error::duplicate_field("helpers"));
                            }
                            helpers__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Helped => {
                            if helped__.is_some() {
                                return Err(serde::de::Error::duplicate_field("helped"));
                            }
                            helped__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::RecordTime => {
                            if record_time__.is_some() {
                                return Err(serde::de::Error::duplicate_field("recordTime"));
                            }
                            record_time__ = map_.next_value()?;
                        }
                        GeneratedField::TimerBatches => {
                            if timer_batches__.is_some() {
                                return Err(serde::de::Error::duplicate_field("timerBatches"));
                            }
                            timer_batches__ = map_.next_value()?;
                        }
                        GeneratedField::StandsFor => {
                            if stands_for__.is_some() {
                                return Err(serde::de::Error::duplicate_field("standsFor"));
                            }
                            stands_for__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(OperatorStatistics {
                    id: id__.unwrap_or_default(),
                    state: state__.unwrap_or_default(),
                    workers: workers__.unwrap_or_default(),
                    live_workers: live_workers__.unwrap_or_default(),
                    mean_workers: mean_workers__,
                    records_in: records_in__,
                    records_out: records_out__,
                    bytes_in: bytes_in__,
                    bytes_out: bytes_out__,
                    records_in_per_second: records_in_per_second__,
                    records_out_per_second: records_out_per_second__,
                    busy: busy__,
                    starved: starved__,
                    blocked: blocked__,
                    awaiting: awaiting__,
                    runnable: runnable__,
                    paused: paused__,
                    starved_outside: starved_outside__,
                    busiest_worker: busiest_worker__,
                    worker_busy: worker_busy__.unwrap_or_default(),
                    busy_seconds: busy_seconds__,
                    data_seconds: data_seconds__,
                    control_seconds: control_seconds__,
                    idle_seconds: idle_seconds__,
                    seconds_per_record: seconds_per_record__,
                    cpu_seconds: cpu_seconds__,
                    cpu_cores: cpu_cores__,
                    quiet_seconds: quiet_seconds__,
                    inputs: inputs__.unwrap_or_default(),
                    outputs: outputs__.unwrap_or_default(),
                    steps: steps__,
                    blocked_waits: blocked_waits__,
                    starved_waits: starved_waits__,
                    heat: heat__,
                    failures: failures__.unwrap_or_default(),
                    thread_group: thread_group__,
                    thread_load: thread_load__,
                    load: load__,
                    gauges: gauges__.unwrap_or_default(),
                    silent_seconds: silent_seconds__,
                    waits_scale: waits_scale__.unwrap_or_default(),
                    short_lived: short_lived__.unwrap_or_default(),
                    workers_started_per_second: workers_started_per_second__,
                    worker_trend_per_second: worker_trend_per_second__,
                    started_by: started_by__,
                    thread_cpu: thread_cpu__,
                    thread_input_wait: thread_input_wait__,
                    thread_ids: thread_ids__.unwrap_or_default(),
                    pool: pool__,
                    pool_threads: pool_threads__,
                    long_step_share: long_step_share__,
                    waits_for: waits_for__.unwrap_or_default(),
                    parked: parked__,
                    busy_parts: busy_parts__,
                    load_with_awaiting: load_with_awaiting__,
                    typical_pause_seconds: typical_pause_seconds__,
                    named_waits: named_waits__.unwrap_or_default(),
                    slots: slots__,
                    per_item: per_item__.unwrap_or_default(),
                    helpers: helpers__.unwrap_or_default(),
                    helped: helped__,
                    record_time: record_time__,
                    timer_batches: timer_batches__,
                    stands_for: stands_for__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.OperatorStatistics", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for OperatorStatisticsEvent {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.operators.is_empty() {
            len += 1;
        }
        if !self.scopes.is_empty() {
            len += 1;
        }
        if self.window_seconds != 0. {
            len += 1;
        }
        if self.records.is_some() {
            len += 1;
        }
        if self.records_per_second.is_some() {
            len += 1;
        }
        if self.cpu.is_some() {
            len += 1;
        }
        if !self.warnings.is_empty() {
            len += 1;
        }
        if self.hot_threshold != 0. {
            len += 1;
        }
        if !self.lines.is_empty() {
            len += 1;
        }
        if self.skew_ratio.is_some() {
            len += 1;
        }
        if !self.machines.is_empty() {
            len += 1;
        }
        if self.latency.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.OperatorStatisticsEvent", len)?;
        if !self.operators.is_empty() {
            struct_ser.serialize_field("operators", &self.operators)?;
        }
        if !self.scopes.is_empty() {
            struct_ser.serialize_field("scopes", &self.scopes)?;
        }
        if self.window_seconds != 0. {
            struct_ser.serialize_field("windowSeconds", &self.window_seconds)?;
        }
        if let Some(v) = self.records.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("records", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.records_per_second.as_ref() {
            struct_ser.serialize_field("recordsPerSecond", v)?;
        }
        if let Some(v) = self.cpu.as_ref() {
            struct_ser.serialize_field("cpu", v)?;
        }
        if !self.warnings.is_empty() {
            struct_ser.serialize_field("warnings", &self.warnings)?;
        }
        if self.hot_threshold != 0. {
            struct_ser.serialize_field("hotThreshold", &self.hot_threshold)?;
        }
        if !self.lines.is_empty() {
            struct_ser.serialize_field("lines", &self.lines)?;
        }
        if let Some(v) = self.skew_ratio.as_ref() {
            struct_ser.serialize_field("skewRatio", v)?;
        }
        if !self.machines.is_empty() {
            struct_ser.serialize_field("machines", &self.machines)?;
        }
        if let Some(v) = self.latency.as_ref() {
            struct_ser.serialize_field("latency", v)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for OperatorStatisticsEvent {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "operators",
            "scopes",
            "window_seconds",
            "windowSeconds",
            "records",
            "records_per_second",
            "recordsPerSecond",
            "cpu",
            "warnings",
            "hot_threshold",
            "hotThreshold",
            "lines",
            "skew_ratio",
            "skewRatio",
            "machines",
            "latency",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Operators,
            Scopes,
            WindowSeconds,
            Records,
            RecordsPerSecond,
            Cpu,
            Warnings,
            HotThreshold,
            Lines,
            SkewRatio,
            Machines,
            Latency,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "operators" => Ok(GeneratedField::Operators),
                            "scopes" => Ok(GeneratedField::Scopes),
                            "windowSeconds" | "window_seconds" => Ok(GeneratedField::WindowSeconds),
                            "records" => Ok(GeneratedField::Records),
                            "recordsPerSecond" | "records_per_second" => Ok(GeneratedField::RecordsPerSecond),
                            "cpu" => Ok(GeneratedField::Cpu),
                            "warnings" => Ok(GeneratedField::Warnings),
                            "hotThreshold" | "hot_threshold" => Ok(GeneratedField::HotThreshold),
                            "lines" => Ok(GeneratedField::Lines),
                            "skewRatio" | "skew_ratio" => Ok(GeneratedField::SkewRatio),
                            "machines" => Ok(GeneratedField::Machines),
                            "latency" => Ok(GeneratedField::Latency),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = OperatorStatisticsEvent;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.OperatorStatisticsEvent")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<OperatorStatisticsEvent, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut operators__ = None;
                let mut scopes__ = None;
                let mut window_seconds__ = None;
                let mut records__ = None;
                let mut records_per_second__ = None;
                let mut cpu__ = None;
                let mut warnings__ = None;
                let mut hot_threshold__ = None;
                let mut lines__ = None;
                let mut skew_ratio__ = None;
                let mut machines__ = None;
                let mut latency__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Operators => {
                            if operators__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operators"));
                            }
                            operators__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Scopes => {
                            if scopes__.is_some() {
                                return Err(serde::de::Error::duplicate_field("scopes"));
                            }
                            scopes__ = Some(map_.next_value()?);
                        }
                        GeneratedField::WindowSeconds => {
                            if window_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("windowSeconds"));
                            }
                            window_seconds__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Records => {
                            if records__.is_some() {
                                return Err(serde::de::Error::duplicate_field("records"));
                            }
                            records__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::RecordsPerSecond => {
                            if records_per_second__.is_some() {
                                return Err(serde::de::Error::duplicate_field("recordsPerSecond"));
                            }
                            records_per_second__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Cpu => {
                            if cpu__.is_some() {
                                return Err(serde::de::Error::duplicate_field("cpu"));
                            }
                            cpu__ = map_.next_value()?;
                        }
                        GeneratedField::Warnings => {
                            if warnings__.is_some() {
                                return Err(serde::de::Error::duplicate_field("warnings"));
                            }
                            warnings__ = Some(map_.next_value()?);
                        }
                        GeneratedField::HotThreshold => {
                            if hot_threshold__.is_some() {
                                return Err(serde::de::Error::duplicate_field("hotThreshold"));
                            }
                            hot_threshold__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Lines => {
                            if lines__.is_some() {
                                return Err(serde::de::Error::duplicate_field("lines"));
                            }
                            lines__ = Some(map_.next_value()?);
                        }
                        GeneratedField::SkewRatio => {
                            if skew_ratio__.is_some() {
                                return Err(serde::de::Error::duplicate_field("skewRatio"));
                            }
                            skew_ratio__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Machines => {
                            if machines__.is_some() {
                                return Err(serde::de::Error::duplicate_field("machines"));
                            }
                            machines__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Latency => {
                            if latency__.is_some() {
                                return Err(serde::de::Error::duplicate_field("latency"));
                            }
                            latency__ = map_.next_value()?;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(OperatorStatisticsEvent {
                    operators: operators__.unwrap_or_default(),
                    scopes: scopes__.unwrap_or_default(),
                    window_seconds: window_seconds__.unwrap_or_default(),
                    records: records__,
                    records_per_second: records_per_second__,
                    cpu: cpu__,
                    warnings: warnings__.unwrap_or_default(),
                    hot_threshold: hot_threshold__.unwrap_or_default(),
                    lines: lines__.unwrap_or_default(),
                    skew_ratio: skew_ratio__,
                    machines: machines__.unwrap_or_default(),
                    latency: latency__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.OperatorStatisticsEvent", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Parameter {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.value.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Parameter", len)?;
        if let Some(v) = self.value.as_ref() {
            match v {
                parameter::Value::Number(v) => {
                    struct_ser.serialize_field("number", v)?;
                }
                parameter::Value::Text(v) => {
                    struct_ser.serialize_field("text", v)?;
                }
            }
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Parameter {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "number",
            "text",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Number,
            Text,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "number" => Ok(GeneratedField::Number),
                            "text" => Ok(GeneratedField::Text),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Parameter;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Parameter")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Parameter, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut value__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Number => {
                            if value__.is_some() {
                                return Err(serde::de::Error::duplicate_field("number"));
                            }
                            value__ = map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| parameter::Value::Number(x.0));
                        }
                        GeneratedField::Text => {
                            if value__.is_some() {
                                return Err(serde::de::Error::duplicate_field("text"));
                            }
                            value__ = map_.next_value::<::std::option::Option<_>>()?.map(parameter::Value::Text);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Parameter {
                    value: value__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Parameter", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Phase {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.start_seconds != 0. {
            len += 1;
        }
        if self.end_seconds != 0. {
            len += 1;
        }
        if !self.kind.is_empty() {
            len += 1;
        }
        if !self.operators.is_empty() {
            len += 1;
        }
        if !self.links.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Phase", len)?;
        if self.start_seconds != 0. {
            struct_ser.serialize_field("startSeconds", &self.start_seconds)?;
        }
        if self.end_seconds != 0. {
            struct_ser.serialize_field("endSeconds", &self.end_seconds)?;
        }
        if !self.kind.is_empty() {
            struct_ser.serialize_field("kind", &self.kind)?;
        }
        if !self.operators.is_empty() {
            struct_ser.serialize_field("operators", &self.operators)?;
        }
        if !self.links.is_empty() {
            struct_ser.serialize_field("links", &self.links)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Phase {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "start_seconds",
            "startSeconds",
            "end_seconds",
            "endSeconds",
            "kind",
            "operators",
            "links",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            StartSeconds,
            EndSeconds,
            Kind,
            Operators,
            Links,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "startSeconds" | "start_seconds" => Ok(GeneratedField::StartSeconds),
                            "endSeconds" | "end_seconds" => Ok(GeneratedField::EndSeconds),
                            "kind" => Ok(GeneratedField::Kind),
                            "operators" => Ok(GeneratedField::Operators),
                            "links" => Ok(GeneratedField::Links),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Phase;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Phase")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Phase, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut start_seconds__ = None;
                let mut end_seconds__ = None;
                let mut kind__ = None;
                let mut operators__ = None;
                let mut links__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::StartSeconds => {
                            if start_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("startSeconds"));
                            }
                            start_seconds__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::EndSeconds => {
                            if end_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("endSeconds"));
                            }
                            end_seconds__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Kind => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("kind"));
                            }
                            kind__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Operators => {
                            if operators__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operators"));
                            }
                            operators__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Links => {
                            if links__.is_some() {
                                return Err(serde::de::Error::duplicate_field("links"));
                            }
                            links__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Phase {
                    start_seconds: start_seconds__.unwrap_or_default(),
                    end_seconds: end_seconds__.unwrap_or_default(),
                    kind: kind__.unwrap_or_default(),
                    operators: operators__.unwrap_or_default(),
                    links: links__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Phase", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for PoolSample {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.threads != 0 {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.PoolSample", len)?;
        if self.threads != 0 {
            struct_ser.serialize_field("threads", &self.threads)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for PoolSample {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "threads",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Threads,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "threads" => Ok(GeneratedField::Threads),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = PoolSample;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.PoolSample")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<PoolSample, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut threads__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Threads => {
                            if threads__.is_some() {
                                return Err(serde::de::Error::duplicate_field("threads"));
                            }
                            threads__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(PoolSample {
                    threads: threads__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.PoolSample", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for PortSample {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.records != 0 {
            len += 1;
        }
        if self.bytes != 0 {
            len += 1;
        }
        if self.starved_nanos != 0 {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.PortSample", len)?;
        if self.records != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("records", ToString::to_string(&self.records).as_str())?;
        }
        if self.bytes != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("bytes", ToString::to_string(&self.bytes).as_str())?;
        }
        if self.starved_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("starvedNanos", ToString::to_string(&self.starved_nanos).as_str())?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for PortSample {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "records",
            "bytes",
            "starved_nanos",
            "starvedNanos",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Records,
            Bytes,
            StarvedNanos,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "records" => Ok(GeneratedField::Records),
                            "bytes" => Ok(GeneratedField::Bytes),
                            "starvedNanos" | "starved_nanos" => Ok(GeneratedField::StarvedNanos),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = PortSample;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.PortSample")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<PortSample, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut records__ = None;
                let mut bytes__ = None;
                let mut starved_nanos__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Records => {
                            if records__.is_some() {
                                return Err(serde::de::Error::duplicate_field("records"));
                            }
                            records__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Bytes => {
                            if bytes__.is_some() {
                                return Err(serde::de::Error::duplicate_field("bytes"));
                            }
                            bytes__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::StarvedNanos => {
                            if starved_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("starvedNanos"));
                            }
                            starved_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(PortSample {
                    records: records__.unwrap_or_default(),
                    bytes: bytes__.unwrap_or_default(),
                    starved_nanos: starved_nanos__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.PortSample", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for PortStatistics {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.port != 0 {
            len += 1;
        }
        if self.records.is_some() {
            len += 1;
        }
        if self.bytes.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.PortStatistics", len)?;
        if self.port != 0 {
            struct_ser.serialize_field("port", &self.port)?;
        }
        if let Some(v) = self.records.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("records", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.bytes.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("bytes", ToString::to_string(&v).as_str())?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for PortStatistics {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "port",
            "records",
            "bytes",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Port,
            Records,
            Bytes,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "port" => Ok(GeneratedField::Port),
                            "records" => Ok(GeneratedField::Records),
                            "bytes" => Ok(GeneratedField::Bytes),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = PortStatistics;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.PortStatistics")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<PortStatistics, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut port__ = None;
                let mut records__ = None;
                let mut bytes__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Port => {
                            if port__.is_some() {
                                return Err(serde::de::Error::duplicate_field("port"));
                            }
                            port__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Records => {
                            if records__.is_some() {
                                return Err(serde::de::Error::duplicate_field("records"));
                            }
                            records__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Bytes => {
                            if bytes__.is_some() {
                                return Err(serde::de::Error::duplicate_field("bytes"));
                            }
                            bytes__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(PortStatistics {
                    port: port__.unwrap_or_default(),
                    records: records__,
                    bytes: bytes__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.PortStatistics", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for ProcessSample {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.shares_with != 0 {
            len += 1;
        }
        if !self.name.is_empty() {
            len += 1;
        }
        if self.cpu.is_some() {
            len += 1;
        }
        if !self.operators.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.ProcessSample", len)?;
        if self.shares_with != 0 {
            struct_ser.serialize_field("sharesWith", &self.shares_with)?;
        }
        if !self.name.is_empty() {
            struct_ser.serialize_field("name", &self.name)?;
        }
        if let Some(v) = self.cpu.as_ref() {
            struct_ser.serialize_field("cpu", v)?;
        }
        if !self.operators.is_empty() {
            struct_ser.serialize_field("operators", &self.operators)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for ProcessSample {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "shares_with",
            "sharesWith",
            "name",
            "cpu",
            "operators",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            SharesWith,
            Name,
            Cpu,
            Operators,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "sharesWith" | "shares_with" => Ok(GeneratedField::SharesWith),
                            "name" => Ok(GeneratedField::Name),
                            "cpu" => Ok(GeneratedField::Cpu),
                            "operators" => Ok(GeneratedField::Operators),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = ProcessSample;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.ProcessSample")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<ProcessSample, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut shares_with__ = None;
                let mut name__ = None;
                let mut cpu__ = None;
                let mut operators__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::SharesWith => {
                            if shares_with__.is_some() {
                                return Err(serde::de::Error::duplicate_field("sharesWith"));
                            }
                            shares_with__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Name => {
                            if name__.is_some() {
                                return Err(serde::de::Error::duplicate_field("name"));
                            }
                            name__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Cpu => {
                            if cpu__.is_some() {
                                return Err(serde::de::Error::duplicate_field("cpu"));
                            }
                            cpu__ = map_.next_value()?;
                        }
                        GeneratedField::Operators => {
                            if operators__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operators"));
                            }
                            operators__ = 
                                Some(map_.next_value::<Vec<::pbjson::private::NumberDeserialize<_>>>()?
                                    .into_iter().map(|x| x.0).collect())
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(ProcessSample {
                    shares_with: shares_with__.unwrap_or_default(),
                    name: name__.unwrap_or_default(),
                    cpu: cpu__,
                    operators: operators__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.ProcessSample", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Quota {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.id != 0 {
            len += 1;
        }
        if self.cores != 0. {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Quota", len)?;
        if self.id != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("id", ToString::to_string(&self.id).as_str())?;
        }
        if self.cores != 0. {
            struct_ser.serialize_field("cores", &self.cores)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Quota {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "id",
            "cores",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Id,
            Cores,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "id" => Ok(GeneratedField::Id),
                            "cores" => Ok(GeneratedField::Cores),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Quota;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Quota")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Quota, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut id__ = None;
                let mut cores__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Id => {
                            if id__.is_some() {
                                return Err(serde::de::Error::duplicate_field("id"));
                            }
                            id__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Cores => {
                            if cores__.is_some() {
                                return Err(serde::de::Error::duplicate_field("cores"));
                            }
                            cores__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Quota {
                    id: id__.unwrap_or_default(),
                    cores: cores__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Quota", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for RecentTiming {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.kind != 0 {
            len += 1;
        }
        if self.position != 0 {
            len += 1;
        }
        if self.figures.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.RecentTiming", len)?;
        if self.kind != 0 {
            let v = TimingKind::try_from(self.kind)
                .map_err(|_| serde::ser::Error::custom(format!("Invalid variant {}", self.kind)))?;
            struct_ser.serialize_field("kind", &v)?;
        }
        if self.position != 0 {
            struct_ser.serialize_field("position", &self.position)?;
        }
        if let Some(v) = self.figures.as_ref() {
            struct_ser.serialize_field("figures", v)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for RecentTiming {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "kind",
            "position",
            "figures",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Kind,
            Position,
            Figures,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "kind" => Ok(GeneratedField::Kind),
                            "position" => Ok(GeneratedField::Position),
                            "figures" => Ok(GeneratedField::Figures),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = RecentTiming;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.RecentTiming")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<RecentTiming, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut kind__ = None;
                let mut position__ = None;
                let mut figures__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Kind => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("kind"));
                            }
                            kind__ = Some(map_.next_value::<TimingKind>()? as i32);
                        }
                        GeneratedField::Position => {
                            if position__.is_some() {
                                return Err(serde::de::Error::duplicate_field("position"));
                            }
                            position__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Figures => {
                            if figures__.is_some() {
                                return Err(serde::de::Error::duplicate_field("figures"));
                            }
                            figures__ = map_.next_value()?;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(RecentTiming {
                    kind: kind__.unwrap_or_default(),
                    position: position__.unwrap_or_default(),
                    figures: figures__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.RecentTiming", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Refusals {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.channel != 0 {
            len += 1;
        }
        if self.refused != 0 {
            len += 1;
        }
        if self.dropped != 0 {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Refusals", len)?;
        if self.channel != 0 {
            struct_ser.serialize_field("channel", &self.channel)?;
        }
        if self.refused != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("refused", ToString::to_string(&self.refused).as_str())?;
        }
        if self.dropped != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("dropped", ToString::to_string(&self.dropped).as_str())?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Refusals {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "channel",
            "refused",
            "dropped",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Channel,
            Refused,
            Dropped,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "channel" => Ok(GeneratedField::Channel),
                            "refused" => Ok(GeneratedField::Refused),
                            "dropped" => Ok(GeneratedField::Dropped),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Refusals;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Refusals")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Refusals, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut channel__ = None;
                let mut refused__ = None;
                let mut dropped__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Channel => {
                            if channel__.is_some() {
                                return Err(serde::de::Error::duplicate_field("channel"));
                            }
                            channel__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Refused => {
                            if refused__.is_some() {
                                return Err(serde::de::Error::duplicate_field("refused"));
                            }
                            refused__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Dropped => {
                            if dropped__.is_some() {
                                return Err(serde::de::Error::duplicate_field("dropped"));
                            }
                            dropped__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Refusals {
                    channel: channel__.unwrap_or_default(),
                    refused: refused__.unwrap_or_default(),
                    dropped: dropped__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Refusals", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Reply {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.id != 0 {
            len += 1;
        }
        if self.error.is_some() {
            len += 1;
        }
        if !self.runs.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Reply", len)?;
        if self.id != 0 {
            struct_ser.serialize_field("id", &self.id)?;
        }
        if let Some(v) = self.error.as_ref() {
            struct_ser.serialize_field("error", v)?;
        }
        if !self.runs.is_empty() {
            struct_ser.serialize_field("runs", &self.runs)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Reply {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "id",
            "error",
            "runs",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Id,
            Error,
            Runs,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "id" => Ok(GeneratedField::Id),
                            "error" => Ok(GeneratedField::Error),
                            "runs" => Ok(GeneratedField::Runs),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Reply;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Reply")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Reply, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut id__ = None;
                let mut error__ = None;
                let mut runs__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Id => {
                            if id__.is_some() {
                                return Err(serde::de::Error::duplicate_field("id"));
                            }
                            id__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Error => {
                            if error__.is_some() {
                                return Err(serde::de::Error::duplicate_field("error"));
                            }
                            error__ = map_.next_value()?;
                        }
                        GeneratedField::Runs => {
                            if runs__.is_some() {
                                return Err(serde::de::Error::duplicate_field("runs"));
                            }
                            runs__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Reply {
                    id: id__.unwrap_or_default(),
                    error: error__,
                    runs: runs__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Reply", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Request {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.id != 0 {
            len += 1;
        }
        if self.kind.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Request", len)?;
        if self.id != 0 {
            struct_ser.serialize_field("id", &self.id)?;
        }
        if let Some(v) = self.kind.as_ref() {
            match v {
                request::Kind::Follow(v) => {
                    struct_ser.serialize_field("follow", v)?;
                }
                request::Kind::Detail(v) => {
                    struct_ser.serialize_field("detail", v)?;
                }
                request::Kind::ListRuns(v) => {
                    struct_ser.serialize_field("listRuns", v)?;
                }
            }
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Request {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "id",
            "follow",
            "detail",
            "list_runs",
            "listRuns",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Id,
            Follow,
            Detail,
            ListRuns,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "id" => Ok(GeneratedField::Id),
                            "follow" => Ok(GeneratedField::Follow),
                            "detail" => Ok(GeneratedField::Detail),
                            "listRuns" | "list_runs" => Ok(GeneratedField::ListRuns),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Request;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Request")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Request, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut id__ = None;
                let mut kind__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Id => {
                            if id__.is_some() {
                                return Err(serde::de::Error::duplicate_field("id"));
                            }
                            id__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Follow => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("follow"));
                            }
                            kind__ = map_.next_value::<::std::option::Option<_>>()?.map(request::Kind::Follow)
;
                        }
                        GeneratedField::Detail => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("detail"));
                            }
                            kind__ = map_.next_value::<::std::option::Option<_>>()?.map(request::Kind::Detail)
;
                        }
                        GeneratedField::ListRuns => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("listRuns"));
                            }
                            kind__ = map_.next_value::<::std::option::Option<_>>()?.map(request::Kind::ListRuns)
;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Request {
                    id: id__.unwrap_or_default(),
                    kind: kind__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Request", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for RunInfo {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.id.is_empty() {
            len += 1;
        }
        if !self.name.is_empty() {
            len += 1;
        }
        if !self.labels.is_empty() {
            len += 1;
        }
        if self.started_unix_nanos != 0 {
            len += 1;
        }
        if self.interval_nanos != 0 {
            len += 1;
        }
        if self.window_nanos != 0 {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.RunInfo", len)?;
        if !self.id.is_empty() {
            struct_ser.serialize_field("id", &self.id)?;
        }
        if !self.name.is_empty() {
            struct_ser.serialize_field("name", &self.name)?;
        }
        if !self.labels.is_empty() {
            struct_ser.serialize_field("labels", &self.labels)?;
        }
        if self.started_unix_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("startedUnixNanos", ToString::to_string(&self.started_unix_nanos).as_str())?;
        }
        if self.interval_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("intervalNanos", ToString::to_string(&self.interval_nanos).as_str())?;
        }
        if self.window_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("windowNanos", ToString::to_string(&self.window_nanos).as_str())?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for RunInfo {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "id",
            "name",
            "labels",
            "started_unix_nanos",
            "startedUnixNanos",
            "interval_nanos",
            "intervalNanos",
            "window_nanos",
            "windowNanos",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Id,
            Name,
            Labels,
            StartedUnixNanos,
            IntervalNanos,
            WindowNanos,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "id" => Ok(GeneratedField::Id),
                            "name" => Ok(GeneratedField::Name),
                            "labels" => Ok(GeneratedField::Labels),
                            "startedUnixNanos" | "started_unix_nanos" => Ok(GeneratedField::StartedUnixNanos),
                            "intervalNanos" | "interval_nanos" => Ok(GeneratedField::IntervalNanos),
                            "windowNanos" | "window_nanos" => Ok(GeneratedField::WindowNanos),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = RunInfo;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.RunInfo")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<RunInfo, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut id__ = None;
                let mut name__ = None;
                let mut labels__ = None;
                let mut started_unix_nanos__ = None;
                let mut interval_nanos__ = None;
                let mut window_nanos__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Id => {
                            if id__.is_some() {
                                return Err(serde::de::Error::duplicate_field("id"));
                            }
                            id__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Name => {
                            if name__.is_some() {
                                return Err(serde::de::Error::duplicate_field("name"));
                            }
                            name__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Labels => {
                            if labels__.is_some() {
                                return Err(serde::de::Error::duplicate_field("labels"));
                            }
                            labels__ = Some(
                                map_.next_value::<std::collections::BTreeMap<_, _>>()?
                            );
                        }
                        GeneratedField::StartedUnixNanos => {
                            if started_unix_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("startedUnixNanos"));
                            }
                            started_unix_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::IntervalNanos => {
                            if interval_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("intervalNanos"));
                            }
                            interval_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::WindowNanos => {
                            if window_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("windowNanos"));
                            }
                            window_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(RunInfo {
                    id: id__.unwrap_or_default(),
                    name: name__.unwrap_or_default(),
                    labels: labels__.unwrap_or_default(),
                    started_unix_nanos: started_unix_nanos__.unwrap_or_default(),
                    interval_nanos: interval_nanos__.unwrap_or_default(),
                    window_nanos: window_nanos__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.RunInfo", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for RunStateEvent {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.state != 0 {
            len += 1;
        }
        if !self.name.is_empty() {
            len += 1;
        }
        if !self.labels.is_empty() {
            len += 1;
        }
        if self.started_unix_seconds.is_some() {
            len += 1;
        }
        if self.interval_seconds.is_some() {
            len += 1;
        }
        if self.error.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.RunStateEvent", len)?;
        if self.state != 0 {
            let v = State::try_from(self.state)
                .map_err(|_| serde::ser::Error::custom(format!("Invalid variant {}", self.state)))?;
            struct_ser.serialize_field("state", &v)?;
        }
        if !self.name.is_empty() {
            struct_ser.serialize_field("name", &self.name)?;
        }
        if !self.labels.is_empty() {
            struct_ser.serialize_field("labels", &self.labels)?;
        }
        if let Some(v) = self.started_unix_seconds.as_ref() {
            struct_ser.serialize_field("startedUnixSeconds", v)?;
        }
        if let Some(v) = self.interval_seconds.as_ref() {
            struct_ser.serialize_field("intervalSeconds", v)?;
        }
        if let Some(v) = self.error.as_ref() {
            struct_ser.serialize_field("error", v)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for RunStateEvent {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "state",
            "name",
            "labels",
            "started_unix_seconds",
            "startedUnixSeconds",
            "interval_seconds",
            "intervalSeconds",
            "error",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            State,
            Name,
            Labels,
            StartedUnixSeconds,
            IntervalSeconds,
            Error,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "state" => Ok(GeneratedField::State),
                            "name" => Ok(GeneratedField::Name),
                            "labels" => Ok(GeneratedField::Labels),
                            "startedUnixSeconds" | "started_unix_seconds" => Ok(GeneratedField::StartedUnixSeconds),
                            "intervalSeconds" | "interval_seconds" => Ok(GeneratedField::IntervalSeconds),
                            "error" => Ok(GeneratedField::Error),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = RunStateEvent;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.RunStateEvent")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<RunStateEvent, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut state__ = None;
                let mut name__ = None;
                let mut labels__ = None;
                let mut started_unix_seconds__ = None;
                let mut interval_seconds__ = None;
                let mut error__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::State => {
                            if state__.is_some() {
                                return Err(serde::de::Error::duplicate_field("state"));
                            }
                            state__ = Some(map_.next_value::<State>()? as i32);
                        }
                        GeneratedField::Name => {
                            if name__.is_some() {
                                return Err(serde::de::Error::duplicate_field("name"));
                            }
                            name__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Labels => {
                            if labels__.is_some() {
                                return Err(serde::de::Error::duplicate_field("labels"));
                            }
                            labels__ = Some(
                                map_.next_value::<std::collections::BTreeMap<_, _>>()?
                            );
                        }
                        GeneratedField::StartedUnixSeconds => {
                            if started_unix_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("startedUnixSeconds"));
                            }
                            started_unix_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::IntervalSeconds => {
                            if interval_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("intervalSeconds"));
                            }
                            interval_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Error => {
                            if error__.is_some() {
                                return Err(serde::de::Error::duplicate_field("error"));
                            }
                            error__ = map_.next_value()?;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(RunStateEvent {
                    state: state__.unwrap_or_default(),
                    name: name__.unwrap_or_default(),
                    labels: labels__.unwrap_or_default(),
                    started_unix_seconds: started_unix_seconds__,
                    interval_seconds: interval_seconds__,
                    error: error__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.RunStateEvent", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Sample {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.sequence != 0 {
            len += 1;
        }
        if self.elapsed_nanos != 0 {
            len += 1;
        }
        if self.state != 0 {
            len += 1;
        }
        if !self.error.is_empty() {
            len += 1;
        }
        if !self.operators.is_empty() {
            len += 1;
        }
        if !self.workers.is_empty() {
            len += 1;
        }
        if !self.channels.is_empty() {
            len += 1;
        }
        if !self.lanes.is_empty() {
            len += 1;
        }
        if self.cpu.is_some() {
            len += 1;
        }
        if !self.warnings.is_empty() {
            len += 1;
        }
        if !self.refusals.is_empty() {
            len += 1;
        }
        if !self.pools.is_empty() {
            len += 1;
        }
        if !self.affinity.is_empty() {
            len += 1;
        }
        if !self.holds.is_empty() {
            len += 1;
        }
        if self.coverage.is_some() {
            len += 1;
        }
        if !self.processes.is_empty() {
            len += 1;
        }
        if self.slow_figures.is_some() {
            len += 1;
        }
        if self.omitted.is_some() {
            len += 1;
        }
        if !self.timings.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Sample", len)?;
        if self.sequence != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("sequence", ToString::to_string(&self.sequence).as_str())?;
        }
        if self.elapsed_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("elapsedNanos", ToString::to_string(&self.elapsed_nanos).as_str())?;
        }
        if self.state != 0 {
            let v = State::try_from(self.state)
                .map_err(|_| serde::ser::Error::custom(format!("Invalid variant {}", self.state)))?;
            struct_ser.serialize_field("state", &v)?;
        }
        if !self.error.is_empty() {
            struct_ser.serialize_field("error", &self.error)?;
        }
        if !self.operators.is_empty() {
            struct_ser.serialize_field("operators", &self.operators)?;
        }
        if !self.workers.is_empty() {
            struct_ser.serialize_field("workers", &self.workers)?;
        }
        if !self.channels.is_empty() {
            struct_ser.serialize_field("channels", &self.channels)?;
        }
        if !self.lanes.is_empty() {
            struct_ser.serialize_field("lanes", &self.lanes)?;
        }
        if let Some(v) = self.cpu.as_ref() {
            struct_ser.serialize_field("cpu", v)?;
        }
        if !self.warnings.is_empty() {
            struct_ser.serialize_field("warnings", &self.warnings)?;
        }
        if !self.refusals.is_empty() {
            struct_ser.serialize_field("refusals", &self.refusals)?;
        }
        if !self.pools.is_empty() {
            struct_ser.serialize_field("pools", &self.pools)?;
        }
        if !self.affinity.is_empty() {
            struct_ser.serialize_field("affinity", &self.affinity)?;
        }
        if !self.holds.is_empty() {
            struct_ser.serialize_field("holds", &self.holds)?;
        }
        if let Some(v) = self.coverage.as_ref() {
            struct_ser.serialize_field("coverage", v)?;
        }
        if !self.processes.is_empty() {
            struct_ser.serialize_field("processes", &self.processes)?;
        }
        if let Some(v) = self.slow_figures.as_ref() {
            struct_ser.serialize_field("slowFigures", v)?;
        }
        if let Some(v) = self.omitted.as_ref() {
            struct_ser.serialize_field("omitted", v)?;
        }
        if !self.timings.is_empty() {
            struct_ser.serialize_field("timings", &self.timings)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Sample {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "sequence",
            "elapsed_nanos",
            "elapsedNanos",
            "state",
            "error",
            "operators",
            "workers",
            "channels",
            "lanes",
            "cpu",
            "warnings",
            "refusals",
            "pools",
            "affinity",
            "holds",
            "coverage",
            "processes",
            "slow_figures",
            "slowFigures",
            "omitted",
            "timings",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Sequence,
            ElapsedNanos,
            State,
            Error,
            Operators,
            Workers,
            Channels,
            Lanes,
            Cpu,
            Warnings,
            Refusals,
            Pools,
            Affinity,
            Holds,
            Coverage,
            Processes,
            SlowFigures,
            Omitted,
            Timings,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "sequence" => Ok(GeneratedField::Sequence),
                            "elapsedNanos" | "elapsed_nanos" => Ok(GeneratedField::ElapsedNanos),
                            "state" => Ok(GeneratedField::State),
                            "error" => Ok(GeneratedField::Error),
                            "operators" => Ok(GeneratedField::Operators),
                            "workers" => Ok(GeneratedField::Workers),
                            "channels" => Ok(GeneratedField::Channels),
                            "lanes" => Ok(GeneratedField::Lanes),
                            "cpu" => Ok(GeneratedField::Cpu),
                            "warnings" => Ok(GeneratedField::Warnings),
                            "refusals" => Ok(GeneratedField::Refusals),
                            "pools" => Ok(GeneratedField::Pools),
                            "affinity" => Ok(GeneratedField::Affinity),
                            "holds" => Ok(GeneratedField::Holds),
                            "coverage" => Ok(GeneratedField::Coverage),
                            "processes" => Ok(GeneratedField::Processes),
                            "slowFigures" | "slow_figures" => Ok(GeneratedField::SlowFigures),
                            "omitted" => Ok(GeneratedField::Omitted),
                            "timings" => Ok(GeneratedField::Timings),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Sample;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Sample")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Sample, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut sequence__ = None;
                let mut elapsed_nanos__ = None;
                let mut state__ = None;
                let mut error__ = None;
                let mut operators__ = None;
                let mut workers__ = None;
                let mut channels__ = None;
                let mut lanes__ = None;
                let mut cpu__ = None;
                let mut warnings__ = None;
                let mut refusals__ = None;
                let mut pools__ = None;
                let mut affinity__ = None;
                let mut holds__ = None;
                let mut coverage__ = None;
                let mut processes__ = None;
                let mut slow_figures__ = None;
                let mut omitted__ = None;
                let mut timings__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Sequence => {
                            if sequence__.is_some() {
                                return Err(serde::de::Error::duplicate_field("sequence"));
                            }
                            sequence__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::ElapsedNanos => {
                            if elapsed_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("elapsedNanos"));
                            }
                            elapsed_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::State => {
                            if state__.is_some() {
                                return Err(serde::de::Error::duplicate_field("state"));
                            }
                            state__ = Some(map_.next_value::<State>()? as i32);
                        }
                        GeneratedField::Error => {
                            if error__.is_some() {
                                return Err(serde::de::Error::duplicate_field("error"));
                            }
                            error__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Operators => {
                            if operators__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operators"));
                            }
                            operators__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Workers => {
                            if workers__.is_some() {
                                return Err(serde::de::Error::duplicate_field("workers"));
                            }
                            workers__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Channels => {
                            if channels__.is_some() {
                                return Err(serde::de::Error::duplicate_field("channels"));
                            }
                            channels__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Lanes => {
                            if lanes__.is_some() {
                                return Err(serde::de::Error::duplicate_field("lanes"));
                            }
                            lanes__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Cpu => {
                            if cpu__.is_some() {
                                return Err(serde::de::Error::duplicate_field("cpu"));
                            }
                            cpu__ = map_.next_value()?;
                        }
                        GeneratedField::Warnings => {
                            if warnings__.is_some() {
                                return Err(serde::de::Error::duplicate_field("warnings"));
                            }
                            warnings__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Refusals => {
                            if refusals__.is_some() {
                                return Err(serde::de::Error::duplicate_field("refusals"));
                            }
                            refusals__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Pools => {
                            if pools__.is_some() {
                                return Err(serde::de::Error::duplicate_field("pools"));
                            }
                            pools__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Affinity => {
                            if affinity__.is_some() {
                                return Err(serde::de::Error::duplicate_field("affinity"));
                            }
                            affinity__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Holds => {
                            if holds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("holds"));
                            }
                            holds__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Coverage => {
                            if coverage__.is_some() {
                                return Err(serde::de::Error::duplicate_field("coverage"));
                            }
                            coverage__ = map_.next_value()?;
                        }
                        GeneratedField::Processes => {
                            if processes__.is_some() {
                                return Err(serde::de::Error::duplicate_field("processes"));
                            }
                            processes__ = Some(map_.next_value()?);
                        }
                        GeneratedField::SlowFigures => {
                            if slow_figures__.is_some() {
                                return Err(serde::de::Error::duplicate_field("slowFigures"));
                            }
                            slow_figures__ = map_.next_value()?;
                        }
                        GeneratedField::Omitted => {
                            if omitted__.is_some() {
                                return Err(serde::de::Error::duplicate_field("omitted"));
                            }
                            omitted__ = map_.next_value()?;
                        }
                        GeneratedField::Timings => {
                            if timings__.is_some() {
                                return Err(serde::de::Error::duplicate_field("timings"));
                            }
                            timings__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Sample {
                    sequence: sequence__.unwrap_or_default(),
                    elapsed_nanos: elapsed_nanos__.unwrap_or_default(),
                    state: state__.unwrap_or_default(),
                    error: error__.unwrap_or_default(),
                    operators: operators__.unwrap_or_default(),
                    workers: workers__.unwrap_or_default(),
                    channels: channels__.unwrap_or_default(),
                    lanes: lanes__.unwrap_or_default(),
                    cpu: cpu__,
                    warnings: warnings__.unwrap_or_default(),
                    refusals: refusals__.unwrap_or_default(),
                    pools: pools__.unwrap_or_default(),
                    affinity: affinity__.unwrap_or_default(),
                    holds: holds__.unwrap_or_default(),
                    coverage: coverage__,
                    processes: processes__.unwrap_or_default(),
                    slow_figures: slow_figures__,
                    omitted: omitted__,
                    timings: timings__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Sample", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Scope {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.id.is_empty() {
            len += 1;
        }
        if !self.name.is_empty() {
            len += 1;
        }
        if self.parent.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Scope", len)?;
        if !self.id.is_empty() {
            struct_ser.serialize_field("id", &self.id)?;
        }
        if !self.name.is_empty() {
            struct_ser.serialize_field("name", &self.name)?;
        }
        if let Some(v) = self.parent.as_ref() {
            struct_ser.serialize_field("parent", v)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Scope {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "id",
            "name",
            "parent",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Id,
            Name,
            Parent,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "id" => Ok(GeneratedField::Id),
                            "name" => Ok(GeneratedField::Name),
                            "parent" => Ok(GeneratedField::Parent),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Scope;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Scope")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Scope, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut id__ = None;
                let mut name__ = None;
                let mut parent__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Id => {
                            if id__.is_some() {
                                return Err(serde::de::Error::duplicate_field("id"));
                            }
                            id__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Name => {
                            if name__.is_some() {
                                return Err(serde::de::Error::duplicate_field("name"));
                            }
                            name__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Parent => {
                            if parent__.is_some() {
                                return Err(serde::de::Error::duplicate_field("parent"));
                            }
                            parent__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Scope {
                    id: id__.unwrap_or_default(),
                    name: name__.unwrap_or_default(),
                    parent: parent__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Scope", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for ScopeNode {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.id.is_empty() {
            len += 1;
        }
        if !self.name.is_empty() {
            len += 1;
        }
        if self.parent.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.ScopeNode", len)?;
        if !self.id.is_empty() {
            struct_ser.serialize_field("id", &self.id)?;
        }
        if !self.name.is_empty() {
            struct_ser.serialize_field("name", &self.name)?;
        }
        if let Some(v) = self.parent.as_ref() {
            struct_ser.serialize_field("parent", v)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for ScopeNode {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "id",
            "name",
            "parent",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Id,
            Name,
            Parent,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "id" => Ok(GeneratedField::Id),
                            "name" => Ok(GeneratedField::Name),
                            "parent" => Ok(GeneratedField::Parent),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = ScopeNode;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.ScopeNode")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<ScopeNode, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut id__ = None;
                let mut name__ = None;
                let mut parent__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Id => {
                            if id__.is_some() {
                                return Err(serde::de::Error::duplicate_field("id"));
                            }
                            id__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Name => {
                            if name__.is_some() {
                                return Err(serde::de::Error::duplicate_field("name"));
                            }
                            name__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Parent => {
                            if parent__.is_some() {
                                return Err(serde::de::Error::duplicate_field("parent"));
                            }
                            parent__ = map_.next_value()?;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(ScopeNode {
                    id: id__.unwrap_or_default(),
                    name: name__.unwrap_or_default(),
                    parent: parent__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.ScopeNode", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for ScopeStatistics {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.id.is_empty() {
            len += 1;
        }
        if self.state != 0 {
            len += 1;
        }
        if self.operators != 0 {
            len += 1;
        }
        if self.self_seconds.is_some() {
            len += 1;
        }
        if self.inclusive_seconds.is_some() {
            len += 1;
        }
        if self.records_in.is_some() {
            len += 1;
        }
        if self.records_out.is_some() {
            len += 1;
        }
        if self.busiest_worker.is_some() {
            len += 1;
        }
        if self.heat.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.ScopeStatistics", len)?;
        if !self.id.is_empty() {
            struct_ser.serialize_field("id", &self.id)?;
        }
        if self.state != 0 {
            let v = State::try_from(self.state)
                .map_err(|_| serde::ser::Error::custom(format!("Invalid variant {}", self.state)))?;
            struct_ser.serialize_field("state", &v)?;
        }
        if self.operators != 0 {
            struct_ser.serialize_field("operators", &self.operators)?;
        }
        if let Some(v) = self.self_seconds.as_ref() {
            struct_ser.serialize_field("selfSeconds", v)?;
        }
        if let Some(v) = self.inclusive_seconds.as_ref() {
            struct_ser.serialize_field("inclusiveSeconds", v)?;
        }
        if let Some(v) = self.records_in.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("recordsIn", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.records_out.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("recordsOut", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.busiest_worker.as_ref() {
            struct_ser.serialize_field("busiestWorker", v)?;
        }
        if let Some(v) = self.heat.as_ref() {
            struct_ser.serialize_field("heat", v)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for ScopeStatistics {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "id",
            "state",
            "operators",
            "self_seconds",
            "selfSeconds",
            "inclusive_seconds",
            "inclusiveSeconds",
            "records_in",
            "recordsIn",
            "records_out",
            "recordsOut",
            "busiest_worker",
            "busiestWorker",
            "heat",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Id,
            State,
            Operators,
            SelfSeconds,
            InclusiveSeconds,
            RecordsIn,
            RecordsOut,
            BusiestWorker,
            Heat,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "id" => Ok(GeneratedField::Id),
                            "state" => Ok(GeneratedField::State),
                            "operators" => Ok(GeneratedField::Operators),
                            "selfSeconds" | "self_seconds" => Ok(GeneratedField::SelfSeconds),
                            "inclusiveSeconds" | "inclusive_seconds" => Ok(GeneratedField::InclusiveSeconds),
                            "recordsIn" | "records_in" => Ok(GeneratedField::RecordsIn),
                            "recordsOut" | "records_out" => Ok(GeneratedField::RecordsOut),
                            "busiestWorker" | "busiest_worker" => Ok(GeneratedField::BusiestWorker),
                            "heat" => Ok(GeneratedField::Heat),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = ScopeStatistics;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.ScopeStatistics")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<ScopeStatistics, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut id__ = None;
                let mut state__ = None;
                let mut operators__ = None;
                let mut self_seconds__ = None;
                let mut inclusive_seconds__ = None;
                let mut records_in__ = None;
                let mut records_out__ = None;
                let mut busiest_worker__ = None;
                let mut heat__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Id => {
                            if id__.is_some() {
                                return Err(serde::de::Error::duplicate_field("id"));
                            }
                            id__ = Some(map_.next_value()?);
                        }
                        GeneratedField::State => {
                            if state__.is_some() {
                                return Err(serde::de::Error::duplicate_field("state"));
                            }
                            state__ = Some(map_.next_value::<State>()? as i32);
                        }
                        GeneratedField::Operators => {
                            if operators__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operators"));
                            }
                            operators__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::SelfSeconds => {
                            if self_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("selfSeconds"));
                            }
                            self_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::InclusiveSeconds => {
                            if inclusive_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("inclusiveSeconds"));
                            }
                            inclusive_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::RecordsIn => {
                            if records_in__.is_some() {
                                return Err(serde::de::Error::duplicate_field("recordsIn"));
                            }
                            records_in__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::RecordsOut => {
                            if records_out__.is_some() {
                                return Err(serde::de::Error::duplicate_field("recordsOut"));
                            }
                            records_out__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::BusiestWorker => {
                            if busiest_worker__.is_some() {
                                return Err(serde::de::Error::duplicate_field("busiestWorker"));
                            }
                            busiest_worker__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Heat => {
                            if heat__.is_some() {
                                return Err(serde::de::Error::duplicate_field("heat"));
                            }
                            heat__ = map_.next_value()?;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(ScopeStatistics {
                    id: id__.unwrap_or_default(),
                    state: state__.unwrap_or_default(),
                    operators: operators__.unwrap_or_default(),
                    self_seconds: self_seconds__,
                    inclusive_seconds: inclusive_seconds__,
                    records_in: records_in__,
                    records_out: records_out__,
                    busiest_worker: busiest_worker__,
                    heat: heat__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.ScopeStatistics", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for SlotSample {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.limit != 0 {
            len += 1;
        }
        if self.in_use != 0 {
            len += 1;
        }
        if self.held_nanos != 0 {
            len += 1;
        }
        if self.ready_nanos != 0 {
            len += 1;
        }
        if self.finished != 0 {
            len += 1;
        }
        if self.stragglers != 0 {
            len += 1;
        }
        if self.overtaken != 0 {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.SlotSample", len)?;
        if self.limit != 0 {
            struct_ser.serialize_field("limit", &self.limit)?;
        }
        if self.in_use != 0 {
            struct_ser.serialize_field("inUse", &self.in_use)?;
        }
        if self.held_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("heldNanos", ToString::to_string(&self.held_nanos).as_str())?;
        }
        if self.ready_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("readyNanos", ToString::to_string(&self.ready_nanos).as_str())?;
        }
        if self.finished != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("finished", ToString::to_string(&self.finished).as_str())?;
        }
        if self.stragglers != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("stragglers", ToString::to_string(&self.stragglers).as_str())?;
        }
        if self.overtaken != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("overtaken", ToString::to_string(&self.overtaken).as_str())?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for SlotSample {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "limit",
            "in_use",
            "inUse",
            "held_nanos",
            "heldNanos",
            "ready_nanos",
            "readyNanos",
            "finished",
            "stragglers",
            "overtaken",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Limit,
            InUse,
            HeldNanos,
            ReadyNanos,
            Finished,
            Stragglers,
            Overtaken,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "limit" => Ok(GeneratedField::Limit),
                            "inUse" | "in_use" => Ok(GeneratedField::InUse),
                            "heldNanos" | "held_nanos" => Ok(GeneratedField::HeldNanos),
                            "readyNanos" | "ready_nanos" => Ok(GeneratedField::ReadyNanos),
                            "finished" => Ok(GeneratedField::Finished),
                            "stragglers" => Ok(GeneratedField::Stragglers),
                            "overtaken" => Ok(GeneratedField::Overtaken),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = SlotSample;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.SlotSample")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<SlotSample, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut limit__ = None;
                let mut in_use__ = None;
                let mut held_nanos__ = None;
                let mut ready_nanos__ = None;
                let mut finished__ = None;
                let mut stragglers__ = None;
                let mut overtaken__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Limit => {
                            if limit__.is_some() {
                                return Err(serde::de::Error::duplicate_field("limit"));
                            }
                            limit__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::InUse => {
                            if in_use__.is_some() {
                                return Err(serde::de::Error::duplicate_field("inUse"));
                            }
                            in_use__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::HeldNanos => {
                            if held_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("heldNanos"));
                            }
                            held_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::ReadyNanos => {
                            if ready_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("readyNanos"));
                            }
                            ready_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Finished => {
                            if finished__.is_some() {
                                return Err(serde::de::Error::duplicate_field("finished"));
                            }
                            finished__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Stragglers => {
                            if stragglers__.is_some() {
                                return Err(serde::de::Error::duplicate_field("stragglers"));
                            }
                            stragglers__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Overtaken => {
                            if overtaken__.is_some() {
                                return Err(serde::de::Error::duplicate_field("overtaken"));
                            }
                            overtaken__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(SlotSample {
                    limit: limit__.unwrap_or_default(),
                    in_use: in_use__.unwrap_or_default(),
                    held_nanos: held_nanos__.unwrap_or_default(),
                    ready_nanos: ready_nanos__.unwrap_or_default(),
                    finished: finished__.unwrap_or_default(),
                    stragglers: stragglers__.unwrap_or_default(),
                    overtaken: overtaken__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.SlotSample", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for SlotStatistics {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.limit != 0 {
            len += 1;
        }
        if self.in_use != 0 {
            len += 1;
        }
        if self.utilization.is_some() {
            len += 1;
        }
        if self.ready.is_some() {
            len += 1;
        }
        if self.finished != 0 {
            len += 1;
        }
        if self.in_order {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.SlotStatistics", len)?;
        if self.limit != 0 {
            struct_ser.serialize_field("limit", &self.limit)?;
        }
        if self.in_use != 0 {
            struct_ser.serialize_field("inUse", &self.in_use)?;
        }
        if let Some(v) = self.utilization.as_ref() {
            struct_ser.serialize_field("utilization", v)?;
        }
        if let Some(v) = self.ready.as_ref() {
            struct_ser.serialize_field("ready", v)?;
        }
        if self.finished != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("finished", ToString::to_string(&self.finished).as_str())?;
        }
        if self.in_order {
            struct_ser.serialize_field("inOrder", &self.in_order)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for SlotStatistics {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "limit",
            "in_use",
            "inUse",
            "utilization",
            "ready",
            "finished",
            "in_order",
            "inOrder",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Limit,
            InUse,
            Utilization,
            Ready,
            Finished,
            InOrder,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "limit" => Ok(GeneratedField::Limit),
                            "inUse" | "in_use" => Ok(GeneratedField::InUse),
                            "utilization" => Ok(GeneratedField::Utilization),
                            "ready" => Ok(GeneratedField::Ready),
                            "finished" => Ok(GeneratedField::Finished),
                            "inOrder" | "in_order" => Ok(GeneratedField::InOrder),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = SlotStatistics;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.SlotStatistics")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<SlotStatistics, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut limit__ = None;
                let mut in_use__ = None;
                let mut utilization__ = None;
                let mut ready__ = None;
                let mut finished__ = None;
                let mut in_order__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Limit => {
                            if limit__.is_some() {
                                return Err(serde::de::Error::duplicate_field("limit"));
                            }
                            limit__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::InUse => {
                            if in_use__.is_some() {
                                return Err(serde::de::Error::duplicate_field("inUse"));
                            }
                            in_use__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Utilization => {
                            if utilization__.is_some() {
                                return Err(serde::de::Error::duplicate_field("utilization"));
                            }
                            utilization__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Ready => {
                            if ready__.is_some() {
                                return Err(serde::de::Error::duplicate_field("ready"));
                            }
                            ready__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Finished => {
                            if finished__.is_some() {
                                return Err(serde::de::Error::duplicate_field("finished"));
                            }
                            finished__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::InOrder => {
                            if in_order__.is_some() {
                                return Err(serde::de::Error::duplicate_field("inOrder"));
                            }
                            in_order__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(SlotStatistics {
                    limit: limit__.unwrap_or_default(),
                    in_use: in_use__.unwrap_or_default(),
                    utilization: utilization__,
                    ready: ready__,
                    finished: finished__.unwrap_or_default(),
                    in_order: in_order__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.SlotStatistics", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for SlowFigure {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.kind != 0 {
            len += 1;
        }
        if self.position != 0 {
            len += 1;
        }
        if self.value != 0. {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.SlowFigure", len)?;
        if self.kind != 0 {
            let v = SlowFigureKind::try_from(self.kind)
                .map_err(|_| serde::ser::Error::custom(format!("Invalid variant {}", self.kind)))?;
            struct_ser.serialize_field("kind", &v)?;
        }
        if self.position != 0 {
            struct_ser.serialize_field("position", &self.position)?;
        }
        if self.value != 0. {
            struct_ser.serialize_field("value", &self.value)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for SlowFigure {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "kind",
            "position",
            "value",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Kind,
            Position,
            Value,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "kind" => Ok(GeneratedField::Kind),
                            "position" => Ok(GeneratedField::Position),
                            "value" => Ok(GeneratedField::Value),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = SlowFigure;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.SlowFigure")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<SlowFigure, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut kind__ = None;
                let mut position__ = None;
                let mut value__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Kind => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("kind"));
                            }
                            kind__ = Some(map_.next_value::<SlowFigureKind>()? as i32);
                        }
                        GeneratedField::Position => {
                            if position__.is_some() {
                                return Err(serde::de::Error::duplicate_field("position"));
                            }
                            position__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Value => {
                            if value__.is_some() {
                                return Err(serde::de::Error::duplicate_field("value"));
                            }
                            value__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(SlowFigure {
                    kind: kind__.unwrap_or_default(),
                    position: position__.unwrap_or_default(),
                    value: value__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.SlowFigure", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for SlowFigureKind {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        let variant = match self {
            Self::Unspecified => "SLOW_FIGURE_KIND_UNSPECIFIED",
            Self::TypicalPause => "SLOW_FIGURE_KIND_TYPICAL_PAUSE",
            Self::RecordsIn => "SLOW_FIGURE_KIND_RECORDS_IN",
            Self::RecordsOut => "SLOW_FIGURE_KIND_RECORDS_OUT",
            Self::LinkMessages => "SLOW_FIGURE_KIND_LINK_MESSAGES",
            Self::LinkRecords => "SLOW_FIGURE_KIND_LINK_RECORDS",
            Self::LinkBytes => "SLOW_FIGURE_KIND_LINK_BYTES",
        };
        serializer.serialize_str(variant)
    }
}
impl<'de> serde::Deserialize<'de> for SlowFigureKind {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "SLOW_FIGURE_KIND_UNSPECIFIED",
            "SLOW_FIGURE_KIND_TYPICAL_PAUSE",
            "SLOW_FIGURE_KIND_RECORDS_IN",
            "SLOW_FIGURE_KIND_RECORDS_OUT",
            "SLOW_FIGURE_KIND_LINK_MESSAGES",
            "SLOW_FIGURE_KIND_LINK_RECORDS",
            "SLOW_FIGURE_KIND_LINK_BYTES",
        ];

        struct GeneratedVisitor;

        impl serde::de::Visitor<'_> for GeneratedVisitor {
            type Value = SlowFigureKind;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(formatter, "expected one of: {:?}", &FIELDS)
            }

            fn visit_i64<E>(self, v: i64) -> std::result::Result<Self::Value, E>
            where
                E: serde::de::Error,
            {
                i32::try_from(v)
                    .ok()
                    .and_then(|x| x.try_into().ok().or_else(|| Some(SlowFigureKind::default())))
                    .ok_or_else(|| {
                        serde::de::Error::invalid_value(serde::de::Unexpected::Signed(v), &self)
                    })
            }

            fn visit_u64<E>(self, v: u64) -> std::result::Result<Self::Value, E>
            where
                E: serde::de::Error,
            {
                i32::try_from(v)
                    .ok()
                    .and_then(|x| x.try_into().ok().or_else(|| Some(SlowFigureKind::default())))
                    .ok_or_else(|| {
                        serde::de::Error::invalid_value(serde::de::Unexpected::Unsigned(v), &self)
                    })
            }

            fn visit_str<E>(self, value: &str) -> std::result::Result<Self::Value, E>
            where
                E: serde::de::Error,
            {
                match value {
                    "SLOW_FIGURE_KIND_UNSPECIFIED" => Ok(SlowFigureKind::Unspecified),
                    "SLOW_FIGURE_KIND_TYPICAL_PAUSE" => Ok(SlowFigureKind::TypicalPause),
                    "SLOW_FIGURE_KIND_RECORDS_IN" => Ok(SlowFigureKind::RecordsIn),
                    "SLOW_FIGURE_KIND_RECORDS_OUT" => Ok(SlowFigureKind::RecordsOut),
                    "SLOW_FIGURE_KIND_LINK_MESSAGES" => Ok(SlowFigureKind::LinkMessages),
                    "SLOW_FIGURE_KIND_LINK_RECORDS" => Ok(SlowFigureKind::LinkRecords),
                    "SLOW_FIGURE_KIND_LINK_BYTES" => Ok(SlowFigureKind::LinkBytes),
                    _ => Ok(SlowFigureKind::default()),
                }
            }
        }
        deserializer.deserialize_any(GeneratedVisitor)
    }
}
impl serde::Serialize for SlowFigures {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.figures.is_empty() {
            len += 1;
        }
        if !self.timings.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.SlowFigures", len)?;
        if !self.figures.is_empty() {
            struct_ser.serialize_field("figures", &self.figures)?;
        }
        if !self.timings.is_empty() {
            struct_ser.serialize_field("timings", &self.timings)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for SlowFigures {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "figures",
            "timings",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Figures,
            Timings,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "figures" => Ok(GeneratedField::Figures),
                            "timings" => Ok(GeneratedField::Timings),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = SlowFigures;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.SlowFigures")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<SlowFigures, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut figures__ = None;
                let mut timings__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Figures => {
                            if figures__.is_some() {
                                return Err(serde::de::Error::duplicate_field("figures"));
                            }
                            figures__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Timings => {
                            if timings__.is_some() {
                                return Err(serde::de::Error::duplicate_field("timings"));
                            }
                            timings__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(SlowFigures {
                    figures: figures__.unwrap_or_default(),
                    timings: timings__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.SlowFigures", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for SlowestPath {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.estimated_seconds != 0. {
            len += 1;
        }
        if self.complete {
            len += 1;
        }
        if !self.legs.is_empty() {
            len += 1;
        }
        if !self.text.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.SlowestPath", len)?;
        if self.estimated_seconds != 0. {
            struct_ser.serialize_field("estimatedSeconds", &self.estimated_seconds)?;
        }
        if self.complete {
            struct_ser.serialize_field("complete", &self.complete)?;
        }
        if !self.legs.is_empty() {
            struct_ser.serialize_field("legs", &self.legs)?;
        }
        if !self.text.is_empty() {
            struct_ser.serialize_field("text", &self.text)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for SlowestPath {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "estimated_seconds",
            "estimatedSeconds",
            "complete",
            "legs",
            "text",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            EstimatedSeconds,
            Complete,
            Legs,
            Text,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "estimatedSeconds" | "estimated_seconds" => Ok(GeneratedField::EstimatedSeconds),
                            "complete" => Ok(GeneratedField::Complete),
                            "legs" => Ok(GeneratedField::Legs),
                            "text" => Ok(GeneratedField::Text),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = SlowestPath;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.SlowestPath")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<SlowestPath, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut estimated_seconds__ = None;
                let mut complete__ = None;
                let mut legs__ = None;
                let mut text__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::EstimatedSeconds => {
                            if estimated_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("estimatedSeconds"));
                            }
                            estimated_seconds__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Complete => {
                            if complete__.is_some() {
                                return Err(serde::de::Error::duplicate_field("complete"));
                            }
                            complete__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Legs => {
                            if legs__.is_some() {
                                return Err(serde::de::Error::duplicate_field("legs"));
                            }
                            legs__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Text => {
                            if text__.is_some() {
                                return Err(serde::de::Error::duplicate_field("text"));
                            }
                            text__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(SlowestPath {
                    estimated_seconds: estimated_seconds__.unwrap_or_default(),
                    complete: complete__.unwrap_or_default(),
                    legs: legs__.unwrap_or_default(),
                    text: text__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.SlowestPath", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for SourceLocation {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.file.is_empty() {
            len += 1;
        }
        if self.line != 0 {
            len += 1;
        }
        if self.column != 0 {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.SourceLocation", len)?;
        if !self.file.is_empty() {
            struct_ser.serialize_field("file", &self.file)?;
        }
        if self.line != 0 {
            struct_ser.serialize_field("line", &self.line)?;
        }
        if self.column != 0 {
            struct_ser.serialize_field("column", &self.column)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for SourceLocation {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "file",
            "line",
            "column",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            File,
            Line,
            Column,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "file" => Ok(GeneratedField::File),
                            "line" => Ok(GeneratedField::Line),
                            "column" => Ok(GeneratedField::Column),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = SourceLocation;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.SourceLocation")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<SourceLocation, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut file__ = None;
                let mut line__ = None;
                let mut column__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::File => {
                            if file__.is_some() {
                                return Err(serde::de::Error::duplicate_field("file"));
                            }
                            file__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Line => {
                            if line__.is_some() {
                                return Err(serde::de::Error::duplicate_field("line"));
                            }
                            line__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Column => {
                            if column__.is_some() {
                                return Err(serde::de::Error::duplicate_field("column"));
                            }
                            column__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(SourceLocation {
                    file: file__.unwrap_or_default(),
                    line: line__.unwrap_or_default(),
                    column: column__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.SourceLocation", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for State {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        let variant = match self {
            Self::Unspecified => "STATE_UNSPECIFIED",
            Self::Ready => "STATE_READY",
            Self::Running => "STATE_RUNNING",
            Self::Paused => "STATE_PAUSED",
            Self::Completed => "STATE_COMPLETED",
            Self::Failed => "STATE_FAILED",
            Self::Killed => "STATE_KILLED",
            Self::Interrupted => "STATE_INTERRUPTED",
        };
        serializer.serialize_str(variant)
    }
}
impl<'de> serde::Deserialize<'de> for State {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "STATE_UNSPECIFIED",
            "STATE_READY",
            "STATE_RUNNING",
            "STATE_PAUSED",
            "STATE_COMPLETED",
            "STATE_FAILED",
            "STATE_KILLED",
            "STATE_INTERRUPTED",
        ];

        struct GeneratedVisitor;

        impl serde::de::Visitor<'_> for GeneratedVisitor {
            type Value = State;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(formatter, "expected one of: {:?}", &FIELDS)
            }

            fn visit_i64<E>(self, v: i64) -> std::result::Result<Self::Value, E>
            where
                E: serde::de::Error,
            {
                i32::try_from(v)
                    .ok()
                    .and_then(|x| x.try_into().ok().or_else(|| Some(State::default())))
                    .ok_or_else(|| {
                        serde::de::Error::invalid_value(serde::de::Unexpected::Signed(v), &self)
                    })
            }

            fn visit_u64<E>(self, v: u64) -> std::result::Result<Self::Value, E>
            where
                E: serde::de::Error,
            {
                i32::try_from(v)
                    .ok()
                    .and_then(|x| x.try_into().ok().or_else(|| Some(State::default())))
                    .ok_or_else(|| {
                        serde::de::Error::invalid_value(serde::de::Unexpected::Unsigned(v), &self)
                    })
            }

            fn visit_str<E>(self, value: &str) -> std::result::Result<Self::Value, E>
            where
                E: serde::de::Error,
            {
                match value {
                    "STATE_UNSPECIFIED" => Ok(State::Unspecified),
                    "STATE_READY" => Ok(State::Ready),
                    "STATE_RUNNING" => Ok(State::Running),
                    "STATE_PAUSED" => Ok(State::Paused),
                    "STATE_COMPLETED" => Ok(State::Completed),
                    "STATE_FAILED" => Ok(State::Failed),
                    "STATE_KILLED" => Ok(State::Killed),
                    "STATE_INTERRUPTED" => Ok(State::Interrupted),
                    _ => Ok(State::default()),
                }
            }
        }
        deserializer.deserialize_any(GeneratedVisitor)
    }
}
impl serde::Serialize for Suggestion {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.kind.is_empty() {
            len += 1;
        }
        if !self.operator.is_empty() {
            len += 1;
        }
        if self.workers.is_some() {
            len += 1;
        }
        if self.speedup.is_some() {
            len += 1;
        }
        if self.link.is_some() {
            len += 1;
        }
        if !self.text.is_empty() {
            len += 1;
        }
        if !self.id.is_empty() {
            len += 1;
        }
        if !self.together_with.is_empty() {
            len += 1;
        }
        if self.speedup_at_least.is_some() {
            len += 1;
        }
        if self.slots.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Suggestion", len)?;
        if !self.kind.is_empty() {
            struct_ser.serialize_field("kind", &self.kind)?;
        }
        if !self.operator.is_empty() {
            struct_ser.serialize_field("operator", &self.operator)?;
        }
        if let Some(v) = self.workers.as_ref() {
            struct_ser.serialize_field("workers", v)?;
        }
        if let Some(v) = self.speedup.as_ref() {
            struct_ser.serialize_field("speedup", v)?;
        }
        if let Some(v) = self.link.as_ref() {
            struct_ser.serialize_field("link", v)?;
        }
        if !self.text.is_empty() {
            struct_ser.serialize_field("text", &self.text)?;
        }
        if !self.id.is_empty() {
            struct_ser.serialize_field("id", &self.id)?;
        }
        if !self.together_with.is_empty() {
            struct_ser.serialize_field("togetherWith", &self.together_with)?;
        }
        if let Some(v) = self.speedup_at_least.as_ref() {
            struct_ser.serialize_field("speedupAtLeast", v)?;
        }
        if let Some(v) = self.slots.as_ref() {
            struct_ser.serialize_field("slots", v)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Suggestion {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "kind",
            "operator",
            "workers",
            "speedup",
            "link",
            "text",
            "id",
            "together_with",
            "togetherWith",
            "speedup_at_least",
            "speedupAtLeast",
            "slots",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Kind,
            Operator,
            Workers,
            Speedup,
            Link,
            Text,
            Id,
            TogetherWith,
            SpeedupAtLeast,
            Slots,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "kind" => Ok(GeneratedField::Kind),
                            "operator" => Ok(GeneratedField::Operator),
                            "workers" => Ok(GeneratedField::Workers),
                            "speedup" => Ok(GeneratedField::Speedup),
                            "link" => Ok(GeneratedField::Link),
                            "text" => Ok(GeneratedField::Text),
                            "id" => Ok(GeneratedField::Id),
                            "togetherWith" | "together_with" => Ok(GeneratedField::TogetherWith),
                            "speedupAtLeast" | "speedup_at_least" => Ok(GeneratedField::SpeedupAtLeast),
                            "slots" => Ok(GeneratedField::Slots),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Suggestion;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Suggestion")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Suggestion, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut kind__ = None;
                let mut operator__ = None;
                let mut workers__ = None;
                let mut speedup__ = None;
                let mut link__ = None;
                let mut text__ = None;
                let mut id__ = None;
                let mut together_with__ = None;
                let mut speedup_at_least__ = None;
                let mut slots__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Kind => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("kind"));
                            }
                            kind__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Operator => {
                            if operator__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operator"));
                            }
                            operator__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Workers => {
                            if workers__.is_some() {
                                return Err(serde::de::Error::duplicate_field("workers"));
                            }
                            workers__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Speedup => {
                            if speedup__.is_some() {
                                return Err(serde::de::Error::duplicate_field("speedup"));
                            }
                            speedup__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Link => {
                            if link__.is_some() {
                                return Err(serde::de::Error::duplicate_field("link"));
                            }
                            link__ = map_.next_value()?;
                        }
                        GeneratedField::Text => {
                            if text__.is_some() {
                                return Err(serde::de::Error::duplicate_field("text"));
                            }
                            text__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Id => {
                            if id__.is_some() {
                                return Err(serde::de::Error::duplicate_field("id"));
                            }
                            id__ = Some(map_.next_value()?);
                        }
                        GeneratedField::TogetherWith => {
                            if together_with__.is_some() {
                                return Err(serde::de::Error::duplicate_field("togetherWith"));
                            }
                            together_with__ = Some(
                                map_.next_value::<std::collections::BTreeMap<_, ::pbjson::private::NumberDeserialize<u32>>>()?
                                    .into_iter().map(|(k,v)| (k, v.0)).collect()
                            );
                        }
                        GeneratedField::SpeedupAtLeast => {
                            if speedup_at_least__.is_some() {
                                return Err(serde::de::Error::duplicate_field("speedupAtLeast"));
                            }
                            speedup_at_least__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Slots => {
                            if slots__.is_some() {
                                return Err(serde::de::Error::duplicate_field("slots"));
                            }
                            slots__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Suggestion {
                    kind: kind__.unwrap_or_default(),
                    operator: operator__.unwrap_or_default(),
                    workers: workers__,
                    speedup: speedup__,
                    link: link__,
                    text: text__.unwrap_or_default(),
                    id: id__.unwrap_or_default(),
                    together_with: together_with__.unwrap_or_default(),
                    speedup_at_least: speedup_at_least__,
                    slots: slots__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Suggestion", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for ThreadTimes {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.computing_nanos != 0 {
            len += 1;
        }
        if self.core_wait_nanos != 0 {
            len += 1;
        }
        if self.sleeping_nanos != 0 {
            len += 1;
        }
        if self.disk_nanos != 0 {
            len += 1;
        }
        if self.network_nanos != 0 {
            len += 1;
        }
        if self.parked_nanos != 0 {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.ThreadTimes", len)?;
        if self.computing_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("computingNanos", ToString::to_string(&self.computing_nanos).as_str())?;
        }
        if self.core_wait_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("coreWaitNanos", ToString::to_string(&self.core_wait_nanos).as_str())?;
        }
        if self.sleeping_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("sleepingNanos", ToString::to_string(&self.sleeping_nanos).as_str())?;
        }
        if self.disk_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("diskNanos", ToString::to_string(&self.disk_nanos).as_str())?;
        }
        if self.network_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("networkNanos", ToString::to_string(&self.network_nanos).as_str())?;
        }
        if self.parked_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("parkedNanos", ToString::to_string(&self.parked_nanos).as_str())?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for ThreadTimes {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "computing_nanos",
            "computingNanos",
            "core_wait_nanos",
            "coreWaitNanos",
            "sleeping_nanos",
            "sleepingNanos",
            "disk_nanos",
            "diskNanos",
            "network_nanos",
            "networkNanos",
            "parked_nanos",
            "parkedNanos",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            ComputingNanos,
            CoreWaitNanos,
            SleepingNanos,
            DiskNanos,
            NetworkNanos,
            ParkedNanos,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "computingNanos" | "computing_nanos" => Ok(GeneratedField::ComputingNanos),
                            "coreWaitNanos" | "core_wait_nanos" => Ok(GeneratedField::CoreWaitNanos),
                            "sleepingNanos" | "sleeping_nanos" => Ok(GeneratedField::SleepingNanos),
                            "diskNanos" | "disk_nanos" => Ok(GeneratedField::DiskNanos),
                            "networkNanos" | "network_nanos" => Ok(GeneratedField::NetworkNanos),
                            "parkedNanos" | "parked_nanos" => Ok(GeneratedField::ParkedNanos),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = ThreadTimes;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.ThreadTimes")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<ThreadTimes, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut computing_nanos__ = None;
                let mut core_wait_nanos__ = None;
                let mut sleeping_nanos__ = None;
                let mut disk_nanos__ = None;
                let mut network_nanos__ = None;
                let mut parked_nanos__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::ComputingNanos => {
                            if computing_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("computingNanos"));
                            }
                            computing_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::CoreWaitNanos => {
                            if core_wait_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("coreWaitNanos"));
                            }
                            core_wait_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::SleepingNanos => {
                            if sleeping_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("sleepingNanos"));
                            }
                            sleeping_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::DiskNanos => {
                            if disk_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("diskNanos"));
                            }
                            disk_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::NetworkNanos => {
                            if network_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("networkNanos"));
                            }
                            network_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::ParkedNanos => {
                            if parked_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("parkedNanos"));
                            }
                            parked_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(ThreadTimes {
                    computing_nanos: computing_nanos__.unwrap_or_default(),
                    core_wait_nanos: core_wait_nanos__.unwrap_or_default(),
                    sleeping_nanos: sleeping_nanos__.unwrap_or_default(),
                    disk_nanos: disk_nanos__.unwrap_or_default(),
                    network_nanos: network_nanos__.unwrap_or_default(),
                    parked_nanos: parked_nanos__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.ThreadTimes", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for TimerBatches {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.count != 0 {
            len += 1;
        }
        if self.share != 0. {
            len += 1;
        }
        if self.held_seconds != 0. {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.TimerBatches", len)?;
        if self.count != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("count", ToString::to_string(&self.count).as_str())?;
        }
        if self.share != 0. {
            struct_ser.serialize_field("share", &self.share)?;
        }
        if self.held_seconds != 0. {
            struct_ser.serialize_field("heldSeconds", &self.held_seconds)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for TimerBatches {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "count",
            "share",
            "held_seconds",
            "heldSeconds",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Count,
            Share,
            HeldSeconds,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "count" => Ok(GeneratedField::Count),
                            "share" => Ok(GeneratedField::Share),
                            "heldSeconds" | "held_seconds" => Ok(GeneratedField::HeldSeconds),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = TimerBatches;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.TimerBatches")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<TimerBatches, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut count__ = None;
                let mut share__ = None;
                let mut held_seconds__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Count => {
                            if count__.is_some() {
                                return Err(serde::de::Error::duplicate_field("count"));
                            }
                            count__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Share => {
                            if share__.is_some() {
                                return Err(serde::de::Error::duplicate_field("share"));
                            }
                            share__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::HeldSeconds => {
                            if held_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("heldSeconds"));
                            }
                            held_seconds__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(TimerBatches {
                    count: count__.unwrap_or_default(),
                    share: share__.unwrap_or_default(),
                    held_seconds: held_seconds__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.TimerBatches", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Times {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.data_nanos != 0 {
            len += 1;
        }
        if self.control_nanos != 0 {
            len += 1;
        }
        if self.starved_named_nanos != 0 {
            len += 1;
        }
        if self.starved_any_nanos != 0 {
            len += 1;
        }
        if self.starved_outside_nanos != 0 {
            len += 1;
        }
        if self.blocked_nanos != 0 {
            len += 1;
        }
        if self.awaiting_nanos != 0 {
            len += 1;
        }
        if self.runnable_nanos != 0 {
            len += 1;
        }
        if self.paused_nanos != 0 {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Times", len)?;
        if self.data_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("dataNanos", ToString::to_string(&self.data_nanos).as_str())?;
        }
        if self.control_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("controlNanos", ToString::to_string(&self.control_nanos).as_str())?;
        }
        if self.starved_named_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("starvedNamedNanos", ToString::to_string(&self.starved_named_nanos).as_str())?;
        }
        if self.starved_any_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("starvedAnyNanos", ToString::to_string(&self.starved_any_nanos).as_str())?;
        }
        if self.starved_outside_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("starvedOutsideNanos", ToString::to_string(&self.starved_outside_nanos).as_str())?;
        }
        if self.blocked_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("blockedNanos", ToString::to_string(&self.blocked_nanos).as_str())?;
        }
        if self.awaiting_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("awaitingNanos", ToString::to_string(&self.awaiting_nanos).as_str())?;
        }
        if self.runnable_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("runnableNanos", ToString::to_string(&self.runnable_nanos).as_str())?;
        }
        if self.paused_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("pausedNanos", ToString::to_string(&self.paused_nanos).as_str())?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Times {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "data_nanos",
            "dataNanos",
            "control_nanos",
            "controlNanos",
            "starved_named_nanos",
            "starvedNamedNanos",
            "starved_any_nanos",
            "starvedAnyNanos",
            "starved_outside_nanos",
            "starvedOutsideNanos",
            "blocked_nanos",
            "blockedNanos",
            "awaiting_nanos",
            "awaitingNanos",
            "runnable_nanos",
            "runnableNanos",
            "paused_nanos",
            "pausedNanos",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            DataNanos,
            ControlNanos,
            StarvedNamedNanos,
            StarvedAnyNanos,
            StarvedOutsideNanos,
            BlockedNanos,
            AwaitingNanos,
            RunnableNanos,
            PausedNanos,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "dataNanos" | "data_nanos" => Ok(GeneratedField::DataNanos),
                            "controlNanos" | "control_nanos" => Ok(GeneratedField::ControlNanos),
                            "starvedNamedNanos" | "starved_named_nanos" => Ok(GeneratedField::StarvedNamedNanos),
                            "starvedAnyNanos" | "starved_any_nanos" => Ok(GeneratedField::StarvedAnyNanos),
                            "starvedOutsideNanos" | "starved_outside_nanos" => Ok(GeneratedField::StarvedOutsideNanos),
                            "blockedNanos" | "blocked_nanos" => Ok(GeneratedField::BlockedNanos),
                            "awaitingNanos" | "awaiting_nanos" => Ok(GeneratedField::AwaitingNanos),
                            "runnableNanos" | "runnable_nanos" => Ok(GeneratedField::RunnableNanos),
                            "pausedNanos" | "paused_nanos" => Ok(GeneratedField::PausedNanos),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Times;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Times")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Times, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut data_nanos__ = None;
                let mut control_nanos__ = None;
                let mut starved_named_nanos__ = None;
                let mut starved_any_nanos__ = None;
                let mut starved_outside_nanos__ = None;
                let mut blocked_nanos__ = None;
                let mut awaiting_nanos__ = None;
                let mut runnable_nanos__ = None;
                let mut paused_nanos__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::DataNanos => {
                            if data_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("dataNanos"));
                            }
                            data_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::ControlNanos => {
                            if control_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("controlNanos"));
                            }
                            control_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::StarvedNamedNanos => {
                            if starved_named_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("starvedNamedNanos"));
                            }
                            starved_named_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::StarvedAnyNanos => {
                            if starved_any_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("starvedAnyNanos"));
                            }
                            starved_any_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::StarvedOutsideNanos => {
                            if starved_outside_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("starvedOutsideNanos"));
                            }
                            starved_outside_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::BlockedNanos => {
                            if blocked_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("blockedNanos"));
                            }
                            blocked_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::AwaitingNanos => {
                            if awaiting_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("awaitingNanos"));
                            }
                            awaiting_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::RunnableNanos => {
                            if runnable_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("runnableNanos"));
                            }
                            runnable_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::PausedNanos => {
                            if paused_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("pausedNanos"));
                            }
                            paused_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Times {
                    data_nanos: data_nanos__.unwrap_or_default(),
                    control_nanos: control_nanos__.unwrap_or_default(),
                    starved_named_nanos: starved_named_nanos__.unwrap_or_default(),
                    starved_any_nanos: starved_any_nanos__.unwrap_or_default(),
                    starved_outside_nanos: starved_outside_nanos__.unwrap_or_default(),
                    blocked_nanos: blocked_nanos__.unwrap_or_default(),
                    awaiting_nanos: awaiting_nanos__.unwrap_or_default(),
                    runnable_nanos: runnable_nanos__.unwrap_or_default(),
                    paused_nanos: paused_nanos__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Times", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Timing {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.kind != 0 {
            len += 1;
        }
        if self.position != 0 {
            len += 1;
        }
        if self.ended.is_some() {
            len += 1;
        }
        if self.open.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Timing", len)?;
        if self.kind != 0 {
            let v = TimingKind::try_from(self.kind)
                .map_err(|_| serde::ser::Error::custom(format!("Invalid variant {}", self.kind)))?;
            struct_ser.serialize_field("kind", &v)?;
        }
        if self.position != 0 {
            struct_ser.serialize_field("position", &self.position)?;
        }
        if let Some(v) = self.ended.as_ref() {
            struct_ser.serialize_field("ended", v)?;
        }
        if let Some(v) = self.open.as_ref() {
            struct_ser.serialize_field("open", v)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Timing {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "kind",
            "position",
            "ended",
            "open",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Kind,
            Position,
            Ended,
            Open,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "kind" => Ok(GeneratedField::Kind),
                            "position" => Ok(GeneratedField::Position),
                            "ended" => Ok(GeneratedField::Ended),
                            "open" => Ok(GeneratedField::Open),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Timing;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Timing")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Timing, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut kind__ = None;
                let mut position__ = None;
                let mut ended__ = None;
                let mut open__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Kind => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("kind"));
                            }
                            kind__ = Some(map_.next_value::<TimingKind>()? as i32);
                        }
                        GeneratedField::Position => {
                            if position__.is_some() {
                                return Err(serde::de::Error::duplicate_field("position"));
                            }
                            position__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Ended => {
                            if ended__.is_some() {
                                return Err(serde::de::Error::duplicate_field("ended"));
                            }
                            ended__ = map_.next_value()?;
                        }
                        GeneratedField::Open => {
                            if open__.is_some() {
                                return Err(serde::de::Error::duplicate_field("open"));
                            }
                            open__ = map_.next_value()?;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Timing {
                    kind: kind__.unwrap_or_default(),
                    position: position__.unwrap_or_default(),
                    ended: ended__,
                    open: open__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Timing", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for TimingKind {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        let variant = match self {
            Self::Unspecified => "TIMING_KIND_UNSPECIFIED",
            Self::EndToEnd => "TIMING_KIND_END_TO_END",
            Self::QueueWait => "TIMING_KIND_QUEUE_WAIT",
            Self::Record => "TIMING_KIND_RECORD",
            Self::Life => "TIMING_KIND_LIFE",
            Self::TimerBatch => "TIMING_KIND_TIMER_BATCH",
            Self::FullBatch => "TIMING_KIND_FULL_BATCH",
        };
        serializer.serialize_str(variant)
    }
}
impl<'de> serde::Deserialize<'de> for TimingKind {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "TIMING_KIND_UNSPECIFIED",
            "TIMING_KIND_END_TO_END",
            "TIMING_KIND_QUEUE_WAIT",
            "TIMING_KIND_RECORD",
            "TIMING_KIND_LIFE",
            "TIMING_KIND_TIMER_BATCH",
            "TIMING_KIND_FULL_BATCH",
        ];

        struct GeneratedVisitor;

        impl serde::de::Visitor<'_> for GeneratedVisitor {
            type Value = TimingKind;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(formatter, "expected one of: {:?}", &FIELDS)
            }

            fn visit_i64<E>(self, v: i64) -> std::result::Result<Self::Value, E>
            where
                E: serde::de::Error,
            {
                i32::try_from(v)
                    .ok()
                    .and_then(|x| x.try_into().ok().or_else(|| Some(TimingKind::default())))
                    .ok_or_else(|| {
                        serde::de::Error::invalid_value(serde::de::Unexpected::Signed(v), &self)
                    })
            }

            fn visit_u64<E>(self, v: u64) -> std::result::Result<Self::Value, E>
            where
                E: serde::de::Error,
            {
                i32::try_from(v)
                    .ok()
                    .and_then(|x| x.try_into().ok().or_else(|| Some(TimingKind::default())))
                    .ok_or_else(|| {
                        serde::de::Error::invalid_value(serde::de::Unexpected::Unsigned(v), &self)
                    })
            }

            fn visit_str<E>(self, value: &str) -> std::result::Result<Self::Value, E>
            where
                E: serde::de::Error,
            {
                match value {
                    "TIMING_KIND_UNSPECIFIED" => Ok(TimingKind::Unspecified),
                    "TIMING_KIND_END_TO_END" => Ok(TimingKind::EndToEnd),
                    "TIMING_KIND_QUEUE_WAIT" => Ok(TimingKind::QueueWait),
                    "TIMING_KIND_RECORD" => Ok(TimingKind::Record),
                    "TIMING_KIND_LIFE" => Ok(TimingKind::Life),
                    "TIMING_KIND_TIMER_BATCH" => Ok(TimingKind::TimerBatch),
                    "TIMING_KIND_FULL_BATCH" => Ok(TimingKind::FullBatch),
                    _ => Ok(TimingKind::default()),
                }
            }
        }
        deserializer.deserialize_any(GeneratedVisitor)
    }
}
impl serde::Serialize for Topology {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.scopes.is_empty() {
            len += 1;
        }
        if !self.operators.is_empty() {
            len += 1;
        }
        if !self.workers.is_empty() {
            len += 1;
        }
        if !self.links.is_empty() {
            len += 1;
        }
        if !self.channels.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Topology", len)?;
        if !self.scopes.is_empty() {
            struct_ser.serialize_field("scopes", &self.scopes)?;
        }
        if !self.operators.is_empty() {
            struct_ser.serialize_field("operators", &self.operators)?;
        }
        if !self.workers.is_empty() {
            struct_ser.serialize_field("workers", &self.workers)?;
        }
        if !self.links.is_empty() {
            struct_ser.serialize_field("links", &self.links)?;
        }
        if !self.channels.is_empty() {
            struct_ser.serialize_field("channels", &self.channels)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Topology {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "scopes",
            "operators",
            "workers",
            "links",
            "channels",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Scopes,
            Operators,
            Workers,
            Links,
            Channels,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "scopes" => Ok(GeneratedField::Scopes),
                            "operators" => Ok(GeneratedField::Operators),
                            "workers" => Ok(GeneratedField::Workers),
                            "links" => Ok(GeneratedField::Links),
                            "channels" => Ok(GeneratedField::Channels),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Topology;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Topology")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Topology, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut scopes__ = None;
                let mut operators__ = None;
                let mut workers__ = None;
                let mut links__ = None;
                let mut channels__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Scopes => {
                            if scopes__.is_some() {
                                return Err(serde::de::Error::duplicate_field("scopes"));
                            }
                            scopes__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Operators => {
                            if operators__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operators"));
                            }
                            operators__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Workers => {
                            if workers__.is_some() {
                                return Err(serde::de::Error::duplicate_field("workers"));
                            }
                            workers__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Links => {
                            if links__.is_some() {
                                return Err(serde::de::Error::duplicate_field("links"));
                            }
                            links__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Channels => {
                            if channels__.is_some() {
                                return Err(serde::de::Error::duplicate_field("channels"));
                            }
                            channels__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Topology {
                    scopes: scopes__.unwrap_or_default(),
                    operators: operators__.unwrap_or_default(),
                    workers: workers__.unwrap_or_default(),
                    links: links__.unwrap_or_default(),
                    channels: channels__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Topology", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for TopologyEvent {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.version != 0 {
            len += 1;
        }
        if !self.operators.is_empty() {
            len += 1;
        }
        if !self.scopes.is_empty() {
            len += 1;
        }
        if !self.links.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.TopologyEvent", len)?;
        if self.version != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("version", ToString::to_string(&self.version).as_str())?;
        }
        if !self.operators.is_empty() {
            struct_ser.serialize_field("operators", &self.operators)?;
        }
        if !self.scopes.is_empty() {
            struct_ser.serialize_field("scopes", &self.scopes)?;
        }
        if !self.links.is_empty() {
            struct_ser.serialize_field("links", &self.links)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for TopologyEvent {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "version",
            "operators",
            "scopes",
            "links",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Version,
            Operators,
            Scopes,
            Links,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "version" => Ok(GeneratedField::Version),
                            "operators" => Ok(GeneratedField::Operators),
                            "scopes" => Ok(GeneratedField::Scopes),
                            "links" => Ok(GeneratedField::Links),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = TopologyEvent;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.TopologyEvent")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<TopologyEvent, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut version__ = None;
                let mut operators__ = None;
                let mut scopes__ = None;
                let mut links__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Version => {
                            if version__.is_some() {
                                return Err(serde::de::Error::duplicate_field("version"));
                            }
                            version__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Operators => {
                            if operators__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operators"));
                            }
                            operators__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Scopes => {
                            if scopes__.is_some() {
                                return Err(serde::de::Error::duplicate_field("scopes"));
                            }
                            scopes__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Links => {
                            if links__.is_some() {
                                return Err(serde::de::Error::duplicate_field("links"));
                            }
                            links__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(TopologyEvent {
                    version: version__.unwrap_or_default(),
                    operators: operators__.unwrap_or_default(),
                    scopes: scopes__.unwrap_or_default(),
                    links: links__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.TopologyEvent", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Unit {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        let variant = match self {
            Self::Unspecified => "UNIT_UNSPECIFIED",
            Self::Messages => "UNIT_MESSAGES",
            Self::Records => "UNIT_RECORDS",
            Self::Bytes => "UNIT_BYTES",
        };
        serializer.serialize_str(variant)
    }
}
impl<'de> serde::Deserialize<'de> for Unit {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "UNIT_UNSPECIFIED",
            "UNIT_MESSAGES",
            "UNIT_RECORDS",
            "UNIT_BYTES",
        ];

        struct GeneratedVisitor;

        impl serde::de::Visitor<'_> for GeneratedVisitor {
            type Value = Unit;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(formatter, "expected one of: {:?}", &FIELDS)
            }

            fn visit_i64<E>(self, v: i64) -> std::result::Result<Self::Value, E>
            where
                E: serde::de::Error,
            {
                i32::try_from(v)
                    .ok()
                    .and_then(|x| x.try_into().ok().or_else(|| Some(Unit::default())))
                    .ok_or_else(|| {
                        serde::de::Error::invalid_value(serde::de::Unexpected::Signed(v), &self)
                    })
            }

            fn visit_u64<E>(self, v: u64) -> std::result::Result<Self::Value, E>
            where
                E: serde::de::Error,
            {
                i32::try_from(v)
                    .ok()
                    .and_then(|x| x.try_into().ok().or_else(|| Some(Unit::default())))
                    .ok_or_else(|| {
                        serde::de::Error::invalid_value(serde::de::Unexpected::Unsigned(v), &self)
                    })
            }

            fn visit_str<E>(self, value: &str) -> std::result::Result<Self::Value, E>
            where
                E: serde::de::Error,
            {
                match value {
                    "UNIT_UNSPECIFIED" => Ok(Unit::Unspecified),
                    "UNIT_MESSAGES" => Ok(Unit::Messages),
                    "UNIT_RECORDS" => Ok(Unit::Records),
                    "UNIT_BYTES" => Ok(Unit::Bytes),
                    _ => Ok(Unit::default()),
                }
            }
        }
        deserializer.deserialize_any(GeneratedVisitor)
    }
}
impl serde::Serialize for Verdict {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.kind.is_empty() {
            len += 1;
        }
        if !self.operators.is_empty() {
            len += 1;
        }
        if !self.links.is_empty() {
            len += 1;
        }
        if !self.text.is_empty() {
            len += 1;
        }
        if !self.evidence.is_empty() {
            len += 1;
        }
        if !self.cycle.is_empty() {
            len += 1;
        }
        if !self.victims.is_empty() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Verdict", len)?;
        if !self.kind.is_empty() {
            struct_ser.serialize_field("kind", &self.kind)?;
        }
        if !self.operators.is_empty() {
            struct_ser.serialize_field("operators", &self.operators)?;
        }
        if !self.links.is_empty() {
            struct_ser.serialize_field("links", &self.links)?;
        }
        if !self.text.is_empty() {
            struct_ser.serialize_field("text", &self.text)?;
        }
        if !self.evidence.is_empty() {
            struct_ser.serialize_field("evidence", &self.evidence)?;
        }
        if !self.cycle.is_empty() {
            struct_ser.serialize_field("cycle", &self.cycle)?;
        }
        if !self.victims.is_empty() {
            struct_ser.serialize_field("victims", &self.victims)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Verdict {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "kind",
            "operators",
            "links",
            "text",
            "evidence",
            "cycle",
            "victims",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Kind,
            Operators,
            Links,
            Text,
            Evidence,
            Cycle,
            Victims,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "kind" => Ok(GeneratedField::Kind),
                            "operators" => Ok(GeneratedField::Operators),
                            "links" => Ok(GeneratedField::Links),
                            "text" => Ok(GeneratedField::Text),
                            "evidence" => Ok(GeneratedField::Evidence),
                            "cycle" => Ok(GeneratedField::Cycle),
                            "victims" => Ok(GeneratedField::Victims),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Verdict;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Verdict")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Verdict, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut kind__ = None;
                let mut operators__ = None;
                let mut links__ = None;
                let mut text__ = None;
                let mut evidence__ = None;
                let mut cycle__ = None;
                let mut victims__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Kind => {
                            if kind__.is_some() {
                                return Err(serde::de::Error::duplicate_field("kind"));
                            }
                            kind__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Operators => {
                            if operators__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operators"));
                            }
                            operators__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Links => {
                            if links__.is_some() {
                                return Err(serde::de::Error::duplicate_field("links"));
                            }
                            links__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Text => {
                            if text__.is_some() {
                                return Err(serde::de::Error::duplicate_field("text"));
                            }
                            text__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Evidence => {
                            if evidence__.is_some() {
                                return Err(serde::de::Error::duplicate_field("evidence"));
                            }
                            evidence__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Cycle => {
                            if cycle__.is_some() {
                                return Err(serde::de::Error::duplicate_field("cycle"));
                            }
                            cycle__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Victims => {
                            if victims__.is_some() {
                                return Err(serde::de::Error::duplicate_field("victims"));
                            }
                            victims__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Verdict {
                    kind: kind__.unwrap_or_default(),
                    operators: operators__.unwrap_or_default(),
                    links: links__.unwrap_or_default(),
                    text: text__.unwrap_or_default(),
                    evidence: evidence__.unwrap_or_default(),
                    cycle: cycle__.unwrap_or_default(),
                    victims: victims__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Verdict", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Wait {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.operator.is_empty() {
            len += 1;
        }
        if !self.waits_for.is_empty() {
            len += 1;
        }
        if self.blocked {
            len += 1;
        }
        if self.link.is_some() {
            len += 1;
        }
        if self.reply {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Wait", len)?;
        if !self.operator.is_empty() {
            struct_ser.serialize_field("operator", &self.operator)?;
        }
        if !self.waits_for.is_empty() {
            struct_ser.serialize_field("waitsFor", &self.waits_for)?;
        }
        if self.blocked {
            struct_ser.serialize_field("blocked", &self.blocked)?;
        }
        if let Some(v) = self.link.as_ref() {
            struct_ser.serialize_field("link", v)?;
        }
        if self.reply {
            struct_ser.serialize_field("reply", &self.reply)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Wait {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "operator",
            "waits_for",
            "waitsFor",
            "blocked",
            "link",
            "reply",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Operator,
            WaitsFor,
            Blocked,
            Link,
            Reply,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "operator" => Ok(GeneratedField::Operator),
                            "waitsFor" | "waits_for" => Ok(GeneratedField::WaitsFor),
                            "blocked" => Ok(GeneratedField::Blocked),
                            "link" => Ok(GeneratedField::Link),
                            "reply" => Ok(GeneratedField::Reply),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Wait;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Wait")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Wait, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut operator__ = None;
                let mut waits_for__ = None;
                let mut blocked__ = None;
                let mut link__ = None;
                let mut reply__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Operator => {
                            if operator__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operator"));
                            }
                            operator__ = Some(map_.next_value()?);
                        }
                        GeneratedField::WaitsFor => {
                            if waits_for__.is_some() {
                                return Err(serde::de::Error::duplicate_field("waitsFor"));
                            }
                            waits_for__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Blocked => {
                            if blocked__.is_some() {
                                return Err(serde::de::Error::duplicate_field("blocked"));
                            }
                            blocked__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Link => {
                            if link__.is_some() {
                                return Err(serde::de::Error::duplicate_field("link"));
                            }
                            link__ = map_.next_value()?;
                        }
                        GeneratedField::Reply => {
                            if reply__.is_some() {
                                return Err(serde::de::Error::duplicate_field("reply"));
                            }
                            reply__ = Some(map_.next_value()?);
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Wait {
                    operator: operator__.unwrap_or_default(),
                    waits_for: waits_for__.unwrap_or_default(),
                    blocked: blocked__.unwrap_or_default(),
                    link: link__,
                    reply: reply__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Wait", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for WaitShare {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if !self.operator.is_empty() {
            len += 1;
        }
        if self.share != 0. {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.WaitShare", len)?;
        if !self.operator.is_empty() {
            struct_ser.serialize_field("operator", &self.operator)?;
        }
        if self.share != 0. {
            struct_ser.serialize_field("share", &self.share)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for WaitShare {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "operator",
            "share",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Operator,
            Share,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "operator" => Ok(GeneratedField::Operator),
                            "share" => Ok(GeneratedField::Share),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = WaitShare;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.WaitShare")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<WaitShare, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut operator__ = None;
                let mut share__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Operator => {
                            if operator__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operator"));
                            }
                            operator__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Share => {
                            if share__.is_some() {
                                return Err(serde::de::Error::duplicate_field("share"));
                            }
                            share__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(WaitShare {
                    operator: operator__.unwrap_or_default(),
                    share: share__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.WaitShare", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for WaitedFor {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.operator != 0 {
            len += 1;
        }
        if self.nanos != 0 {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.WaitedFor", len)?;
        if self.operator != 0 {
            struct_ser.serialize_field("operator", &self.operator)?;
        }
        if self.nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("nanos", ToString::to_string(&self.nanos).as_str())?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for WaitedFor {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "operator",
            "nanos",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Operator,
            Nanos,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "operator" => Ok(GeneratedField::Operator),
                            "nanos" => Ok(GeneratedField::Nanos),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = WaitedFor;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.WaitedFor")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<WaitedFor, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut operator__ = None;
                let mut nanos__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Operator => {
                            if operator__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operator"));
                            }
                            operator__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Nanos => {
                            if nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("nanos"));
                            }
                            nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(WaitedFor {
                    operator: operator__.unwrap_or_default(),
                    nanos: nanos__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.WaitedFor", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for Worker {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.operator != 0 {
            len += 1;
        }
        if self.index != 0 {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.Worker", len)?;
        if self.operator != 0 {
            struct_ser.serialize_field("operator", &self.operator)?;
        }
        if self.index != 0 {
            struct_ser.serialize_field("index", &self.index)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for Worker {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "operator",
            "index",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Operator,
            Index,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "operator" => Ok(GeneratedField::Operator),
                            "index" => Ok(GeneratedField::Index),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = Worker;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.Worker")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<Worker, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut operator__ = None;
                let mut index__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Operator => {
                            if operator__.is_some() {
                                return Err(serde::de::Error::duplicate_field("operator"));
                            }
                            operator__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Index => {
                            if index__.is_some() {
                                return Err(serde::de::Error::duplicate_field("index"));
                            }
                            index__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(Worker {
                    operator: operator__.unwrap_or_default(),
                    index: index__.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Worker", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for WorkerSample {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.state != 0 {
            len += 1;
        }
        if self.starts != 0 {
            len += 1;
        }
        if self.times.is_some() {
            len += 1;
        }
        if self.activity != 0 {
            len += 1;
        }
        if self.activity_nanos != 0 {
            len += 1;
        }
        if self.step_nanos.is_some() {
            len += 1;
        }
        if !self.inputs.is_empty() {
            len += 1;
        }
        if !self.outputs.is_empty() {
            len += 1;
        }
        if self.cpu_nanos.is_some() {
            len += 1;
        }
        if self.lane.is_some() {
            len += 1;
        }
        if self.stale {
            len += 1;
        }
        if self.helper {
            len += 1;
        }
        if self.late_nanos != 0 {
            len += 1;
        }
        if self.waits_on.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.WorkerSample", len)?;
        if self.state != 0 {
            let v = State::try_from(self.state)
                .map_err(|_| serde::ser::Error::custom(format!("Invalid variant {}", self.state)))?;
            struct_ser.serialize_field("state", &v)?;
        }
        if self.starts != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("starts", ToString::to_string(&self.starts).as_str())?;
        }
        if let Some(v) = self.times.as_ref() {
            struct_ser.serialize_field("times", v)?;
        }
        if self.activity != 0 {
            let v = Activity::try_from(self.activity)
                .map_err(|_| serde::ser::Error::custom(format!("Invalid variant {}", self.activity)))?;
            struct_ser.serialize_field("activity", &v)?;
        }
        if self.activity_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("activityNanos", ToString::to_string(&self.activity_nanos).as_str())?;
        }
        if let Some(v) = self.step_nanos.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("stepNanos", ToString::to_string(&v).as_str())?;
        }
        if !self.inputs.is_empty() {
            struct_ser.serialize_field("inputs", &self.inputs)?;
        }
        if !self.outputs.is_empty() {
            struct_ser.serialize_field("outputs", &self.outputs)?;
        }
        if let Some(v) = self.cpu_nanos.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("cpuNanos", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.lane.as_ref() {
            struct_ser.serialize_field("lane", v)?;
        }
        if self.stale {
            struct_ser.serialize_field("stale", &self.stale)?;
        }
        if self.helper {
            struct_ser.serialize_field("helper", &self.helper)?;
        }
        if self.late_nanos != 0 {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("lateNanos", ToString::to_string(&self.late_nanos).as_str())?;
        }
        if let Some(v) = self.waits_on.as_ref() {
            match v {
                worker_sample::WaitsOn::Channel(v) => {
                    struct_ser.serialize_field("channel", v)?;
                }
                worker_sample::WaitsOn::Port(v) => {
                    struct_ser.serialize_field("port", v)?;
                }
            }
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for WorkerSample {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "state",
            "starts",
            "times",
            "activity",
            "activity_nanos",
            "activityNanos",
            "step_nanos",
            "stepNanos",
            "inputs",
            "outputs",
            "cpu_nanos",
            "cpuNanos",
            "lane",
            "stale",
            "helper",
            "late_nanos",
            "lateNanos",
            "channel",
            "port",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            State,
            Starts,
            Times,
            Activity,
            ActivityNanos,
            StepNanos,
            Inputs,
            Outputs,
            CpuNanos,
            Lane,
            Stale,
            Helper,
            LateNanos,
            Channel,
            Port,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "state" => Ok(GeneratedField::State),
                            "starts" => Ok(GeneratedField::Starts),
                            "times" => Ok(GeneratedField::Times),
                            "activity" => Ok(GeneratedField::Activity),
                            "activityNanos" | "activity_nanos" => Ok(GeneratedField::ActivityNanos),
                            "stepNanos" | "step_nanos" => Ok(GeneratedField::StepNanos),
                            "inputs" => Ok(GeneratedField::Inputs),
                            "outputs" => Ok(GeneratedField::Outputs),
                            "cpuNanos" | "cpu_nanos" => Ok(GeneratedField::CpuNanos),
                            "lane" => Ok(GeneratedField::Lane),
                            "stale" => Ok(GeneratedField::Stale),
                            "helper" => Ok(GeneratedField::Helper),
                            "lateNanos" | "late_nanos" => Ok(GeneratedField::LateNanos),
                            "channel" => Ok(GeneratedField::Channel),
                            "port" => Ok(GeneratedField::Port),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = WorkerSample;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.WorkerSample")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<WorkerSample, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut state__ = None;
                let mut starts__ = None;
                let mut times__ = None;
                let mut activity__ = None;
                let mut activity_nanos__ = None;
                let mut step_nanos__ = None;
                let mut inputs__ = None;
                let mut outputs__ = None;
                let mut cpu_nanos__ = None;
                let mut lane__ = None;
                let mut stale__ = None;
                let mut helper__ = None;
                let mut late_nanos__ = None;
                let mut waits_on__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::State => {
                            if state__.is_some() {
                                return Err(serde::de::Error::duplicate_field("state"));
                            }
                            state__ = Some(map_.next_value::<State>()? as i32);
                        }
                        GeneratedField::Starts => {
                            if starts__.is_some() {
                                return Err(serde::de::Error::duplicate_field("starts"));
                            }
                            starts__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Times => {
                            if times__.is_some() {
                                return Err(serde::de::Error::duplicate_field("times"));
                            }
                            times__ = map_.next_value()?;
                        }
                        GeneratedField::Activity => {
                            if activity__.is_some() {
                                return Err(serde::de::Error::duplicate_field("activity"));
                            }
                            activity__ = Some(map_.next_value::<Activity>()? as i32);
                        }
                        GeneratedField::ActivityNanos => {
                            if activity_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("activityNanos"));
                            }
                            activity_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::StepNanos => {
                            if step_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("stepNanos"));
                            }
                            step_nanos__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Inputs => {
                            if inputs__.is_some() {
                                return Err(serde::de::Error::duplicate_field("inputs"));
                            }
                            inputs__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Outputs => {
                            if outputs__.is_some() {
                                return Err(serde::de::Error::duplicate_field("outputs"));
                            }
                            outputs__ = Some(map_.next_value()?);
                        }
                        GeneratedField::CpuNanos => {
                            if cpu_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("cpuNanos"));
                            }
                            cpu_nanos__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Lane => {
                            if lane__.is_some() {
                                return Err(serde::de::Error::duplicate_field("lane"));
                            }
                            lane__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Stale => {
                            if stale__.is_some() {
                                return Err(serde::de::Error::duplicate_field("stale"));
                            }
                            stale__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Helper => {
                            if helper__.is_some() {
                                return Err(serde::de::Error::duplicate_field("helper"));
                            }
                            helper__ = Some(map_.next_value()?);
                        }
                        GeneratedField::LateNanos => {
                            if late_nanos__.is_some() {
                                return Err(serde::de::Error::duplicate_field("lateNanos"));
                            }
                            late_nanos__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::Channel => {
                            if waits_on__.is_some() {
                                return Err(serde::de::Error::duplicate_field("channel"));
                            }
                            waits_on__ = map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| worker_sample::WaitsOn::Channel(x.0));
                        }
                        GeneratedField::Port => {
                            if waits_on__.is_some() {
                                return Err(serde::de::Error::duplicate_field("port"));
                            }
                            waits_on__ = map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| worker_sample::WaitsOn::Port(x.0));
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(WorkerSample {
                    state: state__.unwrap_or_default(),
                    starts: starts__.unwrap_or_default(),
                    times: times__,
                    activity: activity__.unwrap_or_default(),
                    activity_nanos: activity_nanos__.unwrap_or_default(),
                    step_nanos: step_nanos__,
                    inputs: inputs__.unwrap_or_default(),
                    outputs: outputs__.unwrap_or_default(),
                    cpu_nanos: cpu_nanos__,
                    lane: lane__,
                    stale: stale__.unwrap_or_default(),
                    helper: helper__.unwrap_or_default(),
                    late_nanos: late_nanos__.unwrap_or_default(),
                    waits_on: waits_on__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.WorkerSample", FIELDS, GeneratedVisitor)
    }
}
impl serde::Serialize for WorkerStatistics {
    #[allow(deprecated)]
    fn serialize<S>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error>
    where
        S: serde::Serializer,
    {
        use serde::ser::SerializeStruct;
        let mut len = 0;
        if self.index != 0 {
            len += 1;
        }
        if self.state != 0 {
            len += 1;
        }
        if self.activity.is_some() {
            len += 1;
        }
        if self.activity_seconds.is_some() {
            len += 1;
        }
        if self.waits_on.is_some() {
            len += 1;
        }
        if self.busy.is_some() {
            len += 1;
        }
        if self.starved.is_some() {
            len += 1;
        }
        if self.blocked.is_some() {
            len += 1;
        }
        if self.awaiting.is_some() {
            len += 1;
        }
        if self.runnable.is_some() {
            len += 1;
        }
        if self.paused.is_some() {
            len += 1;
        }
        if self.busy_seconds != 0. {
            len += 1;
        }
        if self.records_in.is_some() {
            len += 1;
        }
        if self.records_out.is_some() {
            len += 1;
        }
        if self.cpu_seconds.is_some() {
            len += 1;
        }
        if self.stale {
            len += 1;
        }
        if !self.gauges.is_empty() {
            len += 1;
        }
        if self.silent_seconds.is_some() {
            len += 1;
        }
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.WorkerStatistics", len)?;
        if self.index != 0 {
            struct_ser.serialize_field("index", &self.index)?;
        }
        if self.state != 0 {
            let v = State::try_from(self.state)
                .map_err(|_| serde::ser::Error::custom(format!("Invalid variant {}", self.state)))?;
            struct_ser.serialize_field("state", &v)?;
        }
        if let Some(v) = self.activity.as_ref() {
            struct_ser.serialize_field("activity", v)?;
        }
        if let Some(v) = self.activity_seconds.as_ref() {
            struct_ser.serialize_field("activitySeconds", v)?;
        }
        if let Some(v) = self.waits_on.as_ref() {
            struct_ser.serialize_field("waitsOn", v)?;
        }
        if let Some(v) = self.busy.as_ref() {
            struct_ser.serialize_field("busy", v)?;
        }
        if let Some(v) = self.starved.as_ref() {
            struct_ser.serialize_field("starved", v)?;
        }
        if let Some(v) = self.blocked.as_ref() {
            struct_ser.serialize_field("blocked", v)?;
        }
        if let Some(v) = self.awaiting.as_ref() {
            struct_ser.serialize_field("awaiting", v)?;
        }
        if let Some(v) = self.runnable.as_ref() {
            struct_ser.serialize_field("runnable", v)?;
        }
        if let Some(v) = self.paused.as_ref() {
            struct_ser.serialize_field("paused", v)?;
        }
        if self.busy_seconds != 0. {
            struct_ser.serialize_field("busySeconds", &self.busy_seconds)?;
        }
        if let Some(v) = self.records_in.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("recordsIn", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.records_out.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("recordsOut", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.cpu_seconds.as_ref() {
            struct_ser.serialize_field("cpuSeconds", v)?;
        }
        if self.stale {
            struct_ser.serialize_field("stale", &self.stale)?;
        }
        if !self.gauges.is_empty() {
            struct_ser.serialize_field("gauges", &self.gauges)?;
        }
        if let Some(v) = self.silent_seconds.as_ref() {
            struct_ser.serialize_field("silentSeconds", v)?;
        }
        struct_ser.end()
    }
}
impl<'de> serde::Deserialize<'de> for WorkerStatistics {
    #[allow(deprecated)]
    fn deserialize<D>(deserializer: D) -> std::result::Result<Self, D::Error>
    where
        D: serde::Deserializer<'de>,
    {
        const FIELDS: &[&str] = &[
            "index",
            "state",
            "activity",
            "activity_seconds",
            "activitySeconds",
            "waits_on",
            "waitsOn",
            "busy",
            "starved",
            "blocked",
            "awaiting",
            "runnable",
            "paused",
            "busy_seconds",
            "busySeconds",
            "records_in",
            "recordsIn",
            "records_out",
            "recordsOut",
            "cpu_seconds",
            "cpuSeconds",
            "stale",
            "gauges",
            "silent_seconds",
            "silentSeconds",
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            Index,
            State,
            Activity,
            ActivitySeconds,
            WaitsOn,
            Busy,
            Starved,
            Blocked,
            Awaiting,
            Runnable,
            Paused,
            BusySeconds,
            RecordsIn,
            RecordsOut,
            CpuSeconds,
            Stale,
            Gauges,
            SilentSeconds,
            __SkipField__,
        }
        impl<'de> serde::Deserialize<'de> for GeneratedField {
            fn deserialize<D>(deserializer: D) -> std::result::Result<GeneratedField, D::Error>
            where
                D: serde::Deserializer<'de>,
            {
                struct GeneratedVisitor;

                impl serde::de::Visitor<'_> for GeneratedVisitor {
                    type Value = GeneratedField;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(formatter, "expected one of: {:?}", &FIELDS)
                    }

                    #[allow(unused_variables)]
                    fn visit_str<E>(self, value: &str) -> std::result::Result<GeneratedField, E>
                    where
                        E: serde::de::Error,
                    {
                        match value {
                            "index" => Ok(GeneratedField::Index),
                            "state" => Ok(GeneratedField::State),
                            "activity" => Ok(GeneratedField::Activity),
                            "activitySeconds" | "activity_seconds" => Ok(GeneratedField::ActivitySeconds),
                            "waitsOn" | "waits_on" => Ok(GeneratedField::WaitsOn),
                            "busy" => Ok(GeneratedField::Busy),
                            "starved" => Ok(GeneratedField::Starved),
                            "blocked" => Ok(GeneratedField::Blocked),
                            "awaiting" => Ok(GeneratedField::Awaiting),
                            "runnable" => Ok(GeneratedField::Runnable),
                            "paused" => Ok(GeneratedField::Paused),
                            "busySeconds" | "busy_seconds" => Ok(GeneratedField::BusySeconds),
                            "recordsIn" | "records_in" => Ok(GeneratedField::RecordsIn),
                            "recordsOut" | "records_out" => Ok(GeneratedField::RecordsOut),
                            "cpuSeconds" | "cpu_seconds" => Ok(GeneratedField::CpuSeconds),
                            "stale" => Ok(GeneratedField::Stale),
                            "gauges" => Ok(GeneratedField::Gauges),
                            "silentSeconds" | "silent_seconds" => Ok(GeneratedField::SilentSeconds),
                            _ => Ok(GeneratedField::__SkipField__),
                        }
                    }
                }
                deserializer.deserialize_identifier(GeneratedVisitor)
            }
        }
        struct GeneratedVisitor;
        impl<'de> serde::de::Visitor<'de> for GeneratedVisitor {
            type Value = WorkerStatistics;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("struct flowgauge.v1.WorkerStatistics")
            }

            fn visit_map<V>(self, mut map_: V) -> std::result::Result<WorkerStatistics, V::Error>
                where
                    V: serde::de::MapAccess<'de>,
            {
                let mut index__ = None;
                let mut state__ = None;
                let mut activity__ = None;
                let mut activity_seconds__ = None;
                let mut waits_on__ = None;
                let mut busy__ = None;
                let mut starved__ = None;
                let mut blocked__ = None;
                let mut awaiting__ = None;
                let mut runnable__ = None;
                let mut paused__ = None;
                let mut busy_seconds__ = None;
                let mut records_in__ = None;
                let mut records_out__ = None;
                let mut cpu_seconds__ = None;
                let mut stale__ = None;
                let mut gauges__ = None;
                let mut silent_seconds__ = None;
                while let Some(k) = map_.next_key()? {
                    match k {
                        GeneratedField::Index => {
                            if index__.is_some() {
                                return Err(serde::de::Error::duplicate_field("index"));
                            }
                            index__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::State => {
                            if state__.is_some() {
                                return Err(serde::de::Error::duplicate_field("state"));
                            }
                            state__ = Some(map_.next_value::<State>()? as i32);
                        }
                        GeneratedField::Activity => {
                            if activity__.is_some() {
                                return Err(serde::de::Error::duplicate_field("activity"));
                            }
                            activity__ = map_.next_value()?;
                        }
                        GeneratedField::ActivitySeconds => {
                            if activity_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("activitySeconds"));
                            }
                            activity_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::WaitsOn => {
                            if waits_on__.is_some() {
                                return Err(serde::de::Error::duplicate_field("waitsOn"));
                            }
                            waits_on__ = map_.next_value()?;
                        }
                        GeneratedField::Busy => {
                            if busy__.is_some() {
                                return Err(serde::de::Error::duplicate_field("busy"));
                            }
                            busy__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Starved => {
                            if starved__.is_some() {
                                return Err(serde::de::Error::duplicate_field("starved"));
                            }
                            starved__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Blocked => {
                            if blocked__.is_some() {
                                return Err(serde::de::Error::duplicate_field("blocked"));
                            }
                            blocked__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Awaiting => {
                            if awaiting__.is_some() {
                                return Err(serde::de::Error::duplicate_field("awaiting"));
                            }
                            awaiting__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Runnable => {
                            if runnable__.is_some() {
                                return Err(serde::de::Error::duplicate_field("runnable"));
                            }
                            runnable__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Paused => {
                            if paused__.is_some() {
                                return Err(serde::de::Error::duplicate_field("paused"));
                            }
                            paused__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::BusySeconds => {
                            if busy_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("busySeconds"));
                            }
                            busy_seconds__ = 
                                Some(map_.next_value::<::pbjson::private::NumberDeserialize<_>>()?.0)
                            ;
                        }
                        GeneratedField::RecordsIn => {
                            if records_in__.is_some() {
                                return Err(serde::de::Error::duplicate_field("recordsIn"));
                            }
                            records_in__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::RecordsOut => {
                            if records_out__.is_some() {
                                return Err(serde::de::Error::duplicate_field("recordsOut"));
                            }
                            records_out__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::CpuSeconds => {
                            if cpu_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("cpuSeconds"));
                            }
                            cpu_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::Stale => {
                            if stale__.is_some() {
                                return Err(serde::de::Error::duplicate_field("stale"));
                            }
                            stale__ = Some(map_.next_value()?);
                        }
                        GeneratedField::Gauges => {
                            if gauges__.is_some() {
                                return Err(serde::de::Error::duplicate_field("gauges"));
                            }
                            gauges__ = Some(map_.next_value()?);
                        }
                        GeneratedField::SilentSeconds => {
                            if silent_seconds__.is_some() {
                                return Err(serde::de::Error::duplicate_field("silentSeconds"));
                            }
                            silent_seconds__ = 
                                map_.next_value::<::std::option::Option<::pbjson::private::NumberDeserialize<_>>>()?.map(|x| x.0)
                            ;
                        }
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(WorkerStatistics {
                    index: index__.unwrap_or_default(),
                    state: state__.unwrap_or_default(),
                    activity: activity__,
                    activity_seconds: activity_seconds__,
                    waits_on: waits_on__,
                    busy: busy__,
                    starved: starved__,
                    blocked: blocked__,
                    awaiting: awaiting__,
                    runnable: runnable__,
                    paused: paused__,
                    busy_seconds: busy_seconds__.unwrap_or_default(),
                    records_in: records_in__,
                    records_out: records_out__,
                    cpu_seconds: cpu_seconds__,
                    stale: stale__.unwrap_or_default(),
                    gauges: gauges__.unwrap_or_default(),
                    silent_seconds: silent_seconds__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.WorkerStatistics", FIELDS, GeneratedVisitor)
    }
}
