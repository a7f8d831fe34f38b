import type { OpenAPIHono } from '@hono/zod-openapi';
import type { App } from '../../app/app.ts';

export function addMaintenanceRoutes(_router: OpenAPIHono, _app: App): void {}
