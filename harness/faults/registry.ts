/** Derives the names, keys and plan types of all faults from the list in types/index.ts. */
import type * as z from 'zod';
import type { FaultType } from './fault-type.js';
import * as types from './types/index.js';

type FaultTypes = typeof types;
export type FaultName = keyof FaultTypes;

export type FaultAction = {
  [Name in FaultName]: { readonly do: Name } & ReturnType<FaultTypes[Name]['plan']>;
}[FaultName];

type UnionToIntersection<Union> = (Union extends unknown ? (each: Union) => void : never) extends (
  all: infer All,
) => void
  ? All
  : never;

export const FAULT_NAMES = Object.keys(types) as FaultName[];
export const FAULT_KEYS: UnionToIntersection<FaultTypes[FaultName]['keys']> = Object.assign(
  {},
  ...Object.values(types).map(({ keys }) => keys),
);

/** Loosely typed: callers pass the result only the settings and plan of a fault with that name. */
export function faultType(name: FaultName): FaultType<z.ZodRawShape, object> {
  return ({ ...types } as Record<FaultName, unknown>)[name] as FaultType<z.ZodRawShape, object>;
}

/** The type of a `fault-fired` event. Empty for an unknown name, which a newer exitdrill may have written. */
export function firedType(fired: {
  readonly do: string;
}): Pick<FaultType<z.ZodRawShape, object>, 'signalReason' | 'replacesReplicas'> {
  return faultType(fired.do as FaultName) ?? {};
}
