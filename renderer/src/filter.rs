//! Textures between the scene and the target, and the passes that cover them whole.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, TextureUsages};

use crate::pipeline;

/// A texture that is drawn into and then read.
pub(crate) struct Canvas {
    pub(crate) view: wgpu::TextureView,
    bindings: wgpu::BindGroup,
}

/// One entry point of `shader/filter.wgsl`.
pub(crate) struct Filter(wgpu::RenderPipeline);

/// Makes canvases and filters of one format.
pub(crate) struct Darkroom {
    device: wgpu::Device,
    format: wgpu::TextureFormat,
    module: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
}

impl Darkroom {
    pub(crate) fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        Self {
            device: device.clone(),
            format,
            module: device.create_shader_module(wgpu::include_wgsl!("shader/filter.wgsl")),
            layout: device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some("canvas"),
                entries: &[entry(0, texture), entry(1, sampler)],
            }),
            sampler: pipeline::smooth_sampler(device),
        }
    }

    pub(crate) fn canvas(&self, size: [u32; 2]) -> Canvas {
        let usage = TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST;
        let texture = pipeline::texture(&self.device, "canvas", size, self.format, usage);
        let view = texture.create_view(&Default::default());
        let entry = |binding, resource| wgpu::BindGroupEntry { binding, resource };
        let bindings = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("canvas"),
            layout: &self.layout,
            entries: &[
                entry(0, wgpu::BindingResource::TextureView(&view)),
                entry(1, wgpu::BindingResource::Sampler(&self.sampler)),
            ],
        });
        Canvas { view, bindings }
    }

    /// A filter that reads so many canvases. `factors` weigh its output and what the target held.
    pub(crate) fn filter(
        &self,
        entry_point: &str,
        sources: usize,
        factors: Option<[BlendFactor; 2]>,
    ) -> Filter {
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &vec![Some(&self.layout); sources],
            ..Default::default()
        });
        let blend = factors.map(|[src_factor, dst_factor]| {
            let both = BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
            BlendState { color: both, alpha: both }
        });
        Filter(self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry_point),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some("cover"),
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend, ..self.format.into() })],
            }),
            multiview_mask: None,
            cache: None,
        }))
    }
}

impl Filter {
    /// One draw call.
    pub(crate) fn apply(&self, pass: &mut wgpu::RenderPass<'_>, sources: &[&Canvas]) {
        pass.set_pipeline(&self.0);
        for (group, source) in (0..).zip(sources) {
            pass.set_bind_group(group, &source.bindings, &[]);
        }
        pass.draw(0..3, 0..1);
    }
}
