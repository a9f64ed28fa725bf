export interface RefObject<T> {
  current: T;
}
export interface Context<T> {
  __value__: T;
}
export type MutableRefObject<T> = RefObject<T>;
export type FC<P> = (props: P) => any;
export type FunctionComponent<P> = FC<P>;
export type PropsWithChildren<P> = P & any;

export class Component<P, S> {
  props: P;
  state: S;
  setState(next: ((last: S, props: P) => any) | S, done?): void;
  forceUpdate(done?): void;
}
export class PureComponent<P, S> extends Component<P, S> {}

export function memo<T>(component: T, ...more): T;
export function forwardRef<R, P>(render: (props: P, ref: RefObject<R>) => any): any;
export function useCallback<T>(callback: T, ...more): T;
export function useMemo<T>(make: () => T, ...more): T;
export function useRef<T>(initial?: T): RefObject<T>;
export function useState<T>(initial?: (() => T) | T): [T, (next: (last: T) => T) => void];
export function createContext<T>(initial?: T): Context<T>;
export function useContext<T>(context: Context<T>): T;

export * as default from "react";
