// The shapes of what the server sends. Those of the status are generated, in status.js.

/** @typedef {import("./status.js").RunStatus} Run */
/** @typedef {import("./status.js").Verdict} Verdict */
/** @typedef {import("./status.js").LengthSummary} Lengths */
/** @typedef {import("./status.js").OperatorStatus} OperatorFigures */
/** @typedef {import("./status.js").WorkerStatus} WorkerFigures */
/** @typedef {import("./status.js").LinkStatus} LinkFigures */
/** @typedef {import("./status.js").ChannelStatus} Channel */
/** @typedef {import("./status.js").Hint} Hint */
/** @typedef {import("./status.js").Evidence} Evidence */
/** @typedef {import("./status.js").LinkRef} LinkRef */

/** @typedef {number | null} Figure A measurement, or null if it is unknown. */
/** @typedef {"busy" | "blocked" | "starved" | "awaiting" | "runnable" | "paused"} ShareName */
/** @typedef {Record<ShareName, Figure>} Shares */
/** @typedef {"runtime" | "throughput" | "imbalance"} HeatView */

/**
 * `more` says whether its verdict named more operators or links than these.
 * @typedef {import("./status.js").Phase & { more: boolean }} Phase
 */

/**
 * A suggestion that the page makes itself has only some of the fields.
 * @typedef {import("./status.js").Suggestion} Suggested
 * @typedef {Pick<Suggested, "id" | "kind" | "operator" | "text"> & Partial<Suggested>} Suggestion
 */

/**
 * All that is known about the selected operator or link.
 * @typedef {object} Detail
 * @property {OperatorFigures} [operator]
 * @property {WorkerFigures[]} [workers]
 * @property {LinkFigures} [link]
 * @property {Channel[]} [channels]
 * @property {Hint[]} hints
 */

/**
 * @typedef {ShareName | HeatView | "state" | "workers" | "busiestWorker" | "recordsInPerSecond" | "recordsOutPerSecond"
 *   | "slots" | "slotUtilization" | "recordsIn" | "recordsOut" | "selfSeconds" | "inclusiveSeconds" | "recordSeconds"} ItemColumn
 */
/** @typedef {"pressure" | "blocked" | "overloaded" | "utilization" | "recordsPerSecond" | "refusedPerSecond" | "droppedPerSecond" | "queueWaitSeconds"} LinkColumn */

/**
 * One moment of a run. Its columns are by position in the graph, with NaN for unknown.
 * @typedef {object} Frame
 * @property {Run} run
 * @property {{ state: string, elapsedSeconds: number, phases: Phase[] }} latest Where the run has
 *   got to, which is past `run` in a replay.
 * @property {Verdict} verdict
 * @property {{ isRead: boolean, records: Figure, perSecond: Figure }} throughput
 * @property {Verdict[]} otherVerdicts
 * @property {{ text: string, verdicts: Verdict[] } | null} idleParts The parts without a fault.
 * @property {Hint[]} hints
 * @property {number} hintCount
 * @property {Suggestion[]} suggestions
 * @property {import("./status.js").LineStatus[]} lines
 * @property {import("./status.js").SlowestPath | null} slowestPath
 * @property {string[]} warnings
 * @property {import("./status.js").CpuStatus} cpu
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
/** @typedef {Record<"meanSeconds" | "p50Seconds" | "p99Seconds", Difference>} LatencyChange */

/**
 * @typedef {object} OperatorChange
 * @property {string} id
 * @property {string} name
 * @property {"matched" | "new" | "removed"} presence
 * @property {"slower" | "faster" | "unchanged" | null} trend
 * @property {Figure} change
 * @property {Difference} seconds
 * @property {Difference} recordsOut
 * @property {Difference} workers
 * @property {Difference} recordsFinishedPerSecond
 * @property {"slower" | "faster" | "unchanged" | null} throughputTrend
 * @property {Difference} secondsPerRecordRead
 */

/**
 * @typedef {object} Comparison
 * @property {{ id: string, name: string, startedAt: string | null }} baseline
 * @property {"time" | "time-per-record"} basis
 * @property {string} text
 * @property {string[]} notes
 * @property {Record<"seconds" | "recordsFinished" | "recordsFinishedPerSecond", Difference> & { latency: LatencyChange }} run
 * @property {OperatorChange[]} operators
 * @property {(LinkRef & { presence: string, blocked: Difference, utilization: Difference, queueWait: LatencyChange })[]} links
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
 * @property {Figure} [recordsReadPerSecond]
 * @property {Pick<Verdict, "kind" | "operators" | "text"> & { names?: string[] }} verdict
 * @property {boolean} pinned
 */

export {};
