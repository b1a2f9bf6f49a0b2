import type { ProfileName } from '../../engine/supervisor/profile.js';

/** What was taken from a platform's config file. Keys are relative to `supervisor`, except those that begin with `worker.`. */
export interface Imported {
  readonly file: string;
  readonly profile: ProfileName;
  readonly service: string;
  readonly taken: readonly {
    readonly from: string;
    readonly written: string;
    readonly key: string;
    readonly value: string;
    readonly remark?: string;
  }[];
  readonly defaulted: readonly { readonly key: string; readonly value: string }[];
  readonly ignored: readonly { readonly from: string; readonly why: string }[];
}
