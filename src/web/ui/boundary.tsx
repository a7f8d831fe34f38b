import { Component, type ReactNode } from 'react';
import { Failure } from './failure.tsx';

/** Shows what went wrong in its children, or the fallback, in place of a blank page. */
export class Boundary extends Component<{ children: ReactNode; fallback?: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return this.props.fallback ?? <Failure error={error} onRetry={() => location.reload()} />;
  }
}
