import { create } from 'zustand';
import { useCurrent } from '../workspace/current.ts';
import { resolverFor } from '../workspace/program.ts';
import { buildScene, type Scene } from './scene.ts';

function sceneNow(previous?: Scene): Scene {
  const { id, blueprint, blueprints, preview } = useCurrent.getState();
  return buildScene(preview?.drawn ?? blueprint, resolverFor(blueprints, id), previous);
}

/** The scene of the open blueprint. */
export const useScene = create<Scene>(() => sceneNow());

useCurrent.subscribe(() => useScene.setState(sceneNow, true));
