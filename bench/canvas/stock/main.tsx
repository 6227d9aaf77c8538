// React Flow as its quick start sets it up: every node and edge mounted, and measured.
import { Background, Handle, Position, ReactFlow } from '@xyflow/react';
import '@xyflow/react/dist/style.css';
import { memo } from 'react';
import { createRoot } from 'react-dom/client';
import { blocks, PINS, wires } from '../graph.ts';

const Block = memo(({ id }: { id: string }) => (
  <div className="block" data-block={id}>
    <div className="block-header">Call function step</div>
    {PINS.in.map((input, row) => (
      <div key={input} className="row">
        <Handle type="target" position={Position.Left} id={input} />
        {input}
        {row === 2 && <input className="nodrag" defaultValue={1} />}
        {PINS.out[row]}
        <Handle type="source" position={Position.Right} id={PINS.out[row]} />
      </div>
    ))}
  </div>
));

const size = new URLSearchParams(location.search);
createRoot(document.querySelector('#root')!).render(
  <div style={{ width: Number(size.get('width')), height: Number(size.get('height')) }}>
    <ReactFlow
      defaultNodes={blocks.map(({ id, x, y }) => ({ id, type: 'block', position: { x, y }, data: {} }))}
      defaultEdges={wires.map(({ from, output, to, input }, i) => ({
        id: `w${i}`,
        source: from,
        sourceHandle: output,
        target: to,
        targetHandle: input,
      }))}
      nodeTypes={{ block: Block }}
      defaultViewport={{ x: 48, y: 192, zoom: 0.8 }}
      minZoom={0.02}
    >
      <Background />
    </ReactFlow>
  </div>,
);
