/** Derives the names, keys and plan types of all faults from the list in types/index.ts. */
import type * as z from 'zod';
import type { FaultType } from './fault-type.js';
import * as types from './types/index.js';

type FaultTypes = typeof types;
type FaultName = keyof FaultTypes;

export type FaultAction = {
  [Name in FaultName]: { readonly do: Name } & ReturnType<FaultTypes[Name]['plan']>;
}[FaultName];

type UnionToIntersection<Union> = (Union extends unknown ? (each: Union) => void : never) extends (
  all: infer All,
) => void
  ? All
  : never;

/** Loosely typed: a fault type is only ever passed the settings and plan of a fault with its name. */
type AnyFaultType = FaultType<z.ZodRawShape, object>;

export const FAULT_NAMES = Object.keys(types) as FaultName[];
export const FAULT_KEYS: UnionToIntersection<FaultTypes[FaultName]['keys']> = Object.assign(
  {},
  ...Object.values(types).map(({ keys }) => keys),
);

const TYPES = { ...types };

export const faultType = (name: FaultName): AnyFaultType => TYPES[name] as unknown as AnyFaultType;

/** The type of a `fault-fired` event. Empty for an unknown name, which a newer exitdrill may have written. */
export function firedType(fired: { readonly do: string }): Pick<AnyFaultType, 'signalReason' | 'replacesReplicas'> {
  return faultType(fired.do as FaultName) ?? {};
}
