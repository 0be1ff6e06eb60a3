// The shapes of what the server sends. Only the fields that the page reads are listed.

/** @typedef {number | null} Figure A measurement, or null if it is unknown. */
/** @typedef {{ source: string, target: string, port: number }} LinkRef */
/** @typedef {"busy" | "blocked" | "starved" | "awaiting" | "runnable" | "paused"} ShareName */
/** @typedef {Record<ShareName, Figure>} Shares */
/** @typedef {"runtime" | "throughput" | "imbalance"} HeatView */

/**
 * @typedef {object} Run
 * @property {string} id
 * @property {string} name
 * @property {string} state
 * @property {number} elapsedSeconds
 * @property {Figure} startedUnixSeconds
 * @property {Record<string, string>} labels
 * @property {string | null} error
 * @property {Figure} records
 * @property {Figure} recordsPerSecond
 */

/**
 * @typedef {object} Verdict
 * @property {string} kind
 * @property {string[]} operators
 * @property {LinkRef[]} links
 * @property {string} text
 * @property {Evidence[]} [evidence]
 * @property {string[]} victims Operators that only wait for the cause, where the engine names them.
 * @property {{ operator: string, waitsFor: string, blocked: boolean, link: LinkRef }[]} [cycle]
 */

/** @typedef {{ rule: string, operator: string, link?: LinkRef | null, text: string }} Hint */
/** @typedef {{ figure: string, value: number, text: string }} Evidence */

/**
 * @typedef {object} Phase
 * @property {number} startSeconds
 * @property {number} endSeconds
 * @property {string} kind
 * @property {string[]} operators
 * @property {LinkRef[]} links
 * @property {boolean} more Whether its verdict named more than these.
 */

/**
 * @typedef {object} Suggestion
 * @property {string} id
 * @property {string} kind
 * @property {string} operator
 * @property {Figure} [workers]
 * @property {Record<string, number>} [togetherWith] Other operators' workers, which `speedup` needs.
 * @property {Figure} [speedup]
 * @property {LinkRef | null} [link]
 * @property {string} text
 */

/**
 * @typedef {object} Lengths
 * @property {number} count
 * @property {number} p50Seconds
 * @property {number} p99Seconds
 * @property {number} longestSeconds
 */

/**
 * @typedef {object} OperatorFigures
 * @property {string} id
 * @property {string} state
 * @property {boolean | null} parallelizable
 * @property {{ file: string, line: Figure } | null} location
 * @property {number} workers
 * @property {Figure} recordsIn
 * @property {Figure} recordsOut
 * @property {Figure} bytesIn
 * @property {Figure} bytesOut
 * @property {Figure} recordsInPerSecond
 * @property {Figure} recordsOutPerSecond
 * @property {Figure} busySeconds
 * @property {Figure} controlSeconds
 * @property {Figure} cpuSeconds
 * @property {Figure} secondsPerRecord
 * @property {number} failures
 * @property {{ name: string, value: Figure, peak: Figure }[]} [gauges]
 * @property {{ port: number, records: Figure, bytes: Figure }[]} inputs
 * @property {Lengths | null} steps
 * @property {Lengths | null} blockedWaits
 * @property {Lengths | null} starvedWaits
 */

/**
 * @typedef {object} WorkerFigures
 * @property {number} index
 * @property {string} state
 * @property {string | null} activity
 * @property {Figure} activitySeconds
 */

/**
 * @typedef {object} LinkFigures
 * @property {Figure} blocked
 * @property {Figure} starved
 * @property {boolean} overloaded
 * @property {Figure} utilization
 * @property {Figure} peakUtilization
 * @property {number} channels
 * @property {number} channelsOverloaded
 * @property {string | null} unit
 * @property {boolean} unbounded
 * @property {Figure} maximum
 * @property {Figure} inFlight
 * @property {Figure} queued
 * @property {Figure} available
 * @property {Figure} stashed
 * @property {Figure} discarded
 * @property {Figure} messages
 * @property {Figure} records
 * @property {Figure} bytes
 * @property {Figure} recordsPerSecond
 * @property {Figure} backlogGrowthPerSecond
 * @property {Figure} blockedWaitCount
 * @property {Figure} longestBlockedSeconds
 */

/**
 * @typedef {object} Channel
 * @property {Figure} sourceWorker
 * @property {Figure} targetWorker
 * @property {Figure} blocked
 * @property {Figure} utilization
 * @property {Figure} queued
 */

/**
 * All that is known about the selected operator or link.
 * @typedef {object} Detail
 * @property {OperatorFigures & Shares} [operator]
 * @property {(WorkerFigures & Shares)[]} [workers]
 * @property {LinkRef & LinkFigures} [link]
 * @property {Channel[]} [channels]
 * @property {Hint[]} hints
 */

/**
 * @typedef {ShareName | HeatView | "state" | "workers" | "busiestWorker" | "recordsInPerSecond" | "recordsOutPerSecond"
 *   | "recordsIn" | "recordsOut" | "selfSeconds" | "inclusiveSeconds"} ItemColumn
 */
/** @typedef {"pressure" | "blocked" | "overloaded" | "utilization" | "recordsPerSecond"} LinkColumn */

/**
 * One moment of a run. Its columns are by position in the graph, with NaN for unknown.
 * @typedef {object} Frame
 * @property {Run} run
 * @property {{ state: string, elapsedSeconds: number, phases: Phase[] }} latest Where the run has
 *   got to, which is past `run` in a replay.
 * @property {Verdict} verdict
 * @property {Verdict[]} otherVerdicts
 * @property {Hint[]} hints
 * @property {number} hintCount
 * @property {Suggestion[]} suggestions
 * @property {{ file: string, line: Figure, operators: number, busySeconds: Figure }[]} lines
 * @property {string[]} warnings
 * @property {{ cores: Figure, usedCores: Figure }} cpu
 * @property {Detail | null} detail
 * @property {Record<ItemColumn, Float32Array>} items
 * @property {Record<LinkColumn, Float32Array>} links
 * @property {Uint8Array} workerBars
 */

/**
 * @typedef {object} Settings
 * @property {HeatView} view
 * @property {number} hotThreshold
 * @property {string[]} layers
 * @property {boolean} allLabels
 * @property {string | null} baseline
 * @property {string[]} dismissed
 */

/** @typedef {{ before: Figure, after: Figure, change: Figure }} Difference */

/**
 * @typedef {object} OperatorChange
 * @property {string} id
 * @property {string} name
 * @property {"matched" | "new" | "removed"} presence
 * @property {"slower" | "faster" | "unchanged" | null} trend
 * @property {Figure} change
 * @property {Difference} seconds
 * @property {Difference} recordsOut
 * @property {Difference} recordsReadPerSecond
 * @property {Difference} secondsPerRecordRead
 */

/**
 * @typedef {object} Comparison
 * @property {{ id: string, name: string, startedAt: string | null }} baseline
 * @property {"time" | "time-per-record"} basis
 * @property {string} text
 * @property {string[]} notes
 * @property {{ seconds: Difference, recordsRead: Difference, recordsReadPerSecond: Difference }} run
 * @property {OperatorChange[]} operators
 * @property {(LinkRef & { presence: string, blocked: Difference, utilization: Difference })[]} links
 */

/**
 * @typedef {object} RunRow
 * @property {string} id
 * @property {string} name
 * @property {Record<string, string>} labels
 * @property {string} state
 * @property {string} startedAt
 * @property {number} elapsedSeconds
 * @property {Figure} recordsPerSecond
 * @property {{ kind: string, operators: string[], text: string }} verdict
 * @property {boolean} pinned
 */

export {};
