/** The actions of faults/actions/, as the schema, the plan and the run see them. */
import type * as z from 'zod';
import type { ActionKind } from '../faults/action.js';
import * as actions from '../faults/actions/index.js';

type Actions = typeof actions;
export type ActionName = keyof Actions;

export type Action = { [Name in ActionName]: { readonly do: Name } & ReturnType<Actions[Name]['plan']> }[ActionName];

type AllOf<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

export const ACTION_NAMES = Object.keys(actions) as ActionName[];
export const ACTION_KEYS: AllOf<Actions[ActionName]['keys']> = Object.assign(
  {},
  ...Object.values(actions).map(({ keys }) => keys),
);

/** Loosely typed: it is only ever given the settings, and the plan, of a fault with that name. */
export function actionKind(name: ActionName): ActionKind<z.ZodRawShape, object> {
  return ({ ...actions } as Record<ActionName, unknown>)[name] as ActionKind<z.ZodRawShape, object>;
}
