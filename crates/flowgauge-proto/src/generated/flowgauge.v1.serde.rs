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
                    .and_then(|x| x.try_into().ok())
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
                    .and_then(|x| x.try_into().ok())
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
                    _ => Err(serde::de::Error::unknown_variant(value, FIELDS)),
                }
            }
        }
        deserializer.deserialize_any(GeneratedVisitor)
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
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.ChannelSample", FIELDS, GeneratedVisitor)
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
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.CpuSample", len)?;
        if let Some(v) = self.process_nanos.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("processNanos", ToString::to_string(&v).as_str())?;
        }
        if let Some(v) = self.cores.as_ref() {
            struct_ser.serialize_field("cores", v)?;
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
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            ProcessNanos,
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
                            "processNanos" | "process_nanos" => Ok(GeneratedField::ProcessNanos),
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
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(CpuSample {
                    process_nanos: process_nanos__,
                    cores: cores__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.CpuSample", FIELDS, GeneratedVisitor)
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
        let mut struct_ser = serializer.serialize_struct("flowgauge.v1.LaneSample", len)?;
        if let Some(v) = self.cpu_nanos.as_ref() {
            #[allow(clippy::needless_borrow)]
            #[allow(clippy::needless_borrows_for_generic_args)]
            struct_ser.serialize_field("cpuNanos", ToString::to_string(&v).as_str())?;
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
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            CpuNanos,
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
                        GeneratedField::__SkipField__ => {
                            let _ = map_.next_value::<serde::de::IgnoredAny>()?;
                        }
                    }
                }
                Ok(LaneSample {
                    cpu_nanos: cpu_nanos__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.LaneSample", FIELDS, GeneratedVisitor)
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
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Link", FIELDS, GeneratedVisitor)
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
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.Operator", FIELDS, GeneratedVisitor)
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
        ];

        #[allow(clippy::enum_variant_names)]
        enum GeneratedField {
            State,
            Failures,
            MovedAtNanos,
            Steps,
            BlockedWaits,
            StarvedWaits,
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
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.OperatorSample", FIELDS, GeneratedVisitor)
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
                    .and_then(|x| x.try_into().ok())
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
                    .and_then(|x| x.try_into().ok())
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
                    _ => Err(serde::de::Error::unknown_variant(value, FIELDS)),
                }
            }
        }
        deserializer.deserialize_any(GeneratedVisitor)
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
                    .and_then(|x| x.try_into().ok())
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
                    .and_then(|x| x.try_into().ok())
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
                    _ => Err(serde::de::Error::unknown_variant(value, FIELDS)),
                }
            }
        }
        deserializer.deserialize_any(GeneratedVisitor)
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
                    waits_on: waits_on__,
                })
            }
        }
        deserializer.deserialize_struct("flowgauge.v1.WorkerSample", FIELDS, GeneratedVisitor)
    }
}
